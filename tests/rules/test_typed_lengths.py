import json
from pathlib import Path

import pytest

from rules.typed_lengths import parse_length

CASES = json.loads(Path(__file__).with_name("typed-lengths.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("text", "inches"), CASES["lengths"])
def test_a_length_is_read_as_it_was_meant(text, inches):
    assert parse_length(text) == inches


@pytest.mark.parametrize("text", CASES["refused"])
def test_anything_else_is_refused_with_a_cure(text):
    with pytest.raises(ValueError, match=r"Write|Put a space"):
        parse_length(text)


def test_only_a_bare_number_takes_the_usual_unit():
    assert (parse_length("127", "mm"), parse_length("2 in", "mm")) == (5, 2)
