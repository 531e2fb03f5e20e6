import re

import pytest

from battle.disputes import findings
from battle.saved.format_1_lengths import with_fields
from rules.errors import Refused
from rules.lengths import shown
from rules.offers import Limit
from rules.words import inches, listed


def metric(text):
    return shown(text, "cm").replace("\u00a0", " ")


def test_only_lengths_are_converted():
    text = f"3 in the cone at {inches(6)}, {inches(5.2, 1)} and {inches(11.9, 2, error=0.1)}."
    assert metric(text) == "3 in the cone at 15.2 cm, 13.2 cm and 30.23 ± 0.26 cm."


def test_whole_inches_go_to_the_millimetre_unless_a_reading_is_near():
    assert metric(f"Up to {inches(12)}.") == "Up to 30.5 cm."
    assert metric(f"{inches(13.98)}, over {inches(12)}") == "35.51 cm, over 30.5 cm"
    assert metric(f"{inches(11.99)}, under {inches(12)}") == "30.45 cm, under 30.48 cm"


@pytest.mark.parametrize("decimals", [None, 1, 2])
def test_a_reading_keeps_its_side_of_every_whole_limit(decimals):
    for limit in range(1, 49):
        for step in range(-12, 13):
            text = f"{inches(limit + step / 100, decimals)} of {inches(limit)}"
            before, after = (
                [*map(float, re.findall(r"[\d.]+", each))] for each in (shown(text), metric(text))
            )
            side = [(reading > bound) - (reading < bound) for reading, bound in (before, after)]
            # Where tenths of an inch hide the difference, millimetres may show the true one.
            assert side[1] in ([side[0]] if side[0] or not step else [0, step // abs(step)])


@pytest.mark.parametrize("inclusive", [True, False])
def test_a_verdicts_limit_stays_exact(inclusive):
    assert "30.48 cm" in metric(findings.limit_in_words(Limit(name="", inches=12, inclusive=inclusive)))


@pytest.mark.parametrize("centimetres", [20, 40, 100])
def test_centimetres_are_rounded_once(centimetres):
    length = centimetres / 2.54
    text = f"{inches(length)}, {inches(length, 1)}, {inches(length, 2)}"
    assert metric(text) == f"{centimetres} cm, {centimetres}.0 cm, {centimetres}.00 cm"


def test_sentences_of_format_1_are_shown_in_either_unit():
    old = "3 in the cone at 6\u00a0in, 5.2\u00a0in and 11.90 ± 0.10\u00a0in. Within the limit of 20\u00a0in."
    assert shown(with_fields(old)) == old
    assert metric(with_fields(old)) == (
        "3 in the cone at 15.2 cm, 13.2 cm and 30.23 ± 0.26 cm. Within the limit of 50.8 cm."
    )


@pytest.mark.parametrize("name", ["⟦Guards⟧", "⟦", "⟧⟦3", "⟦1|99⟧", "⟦1|1|nan⟧", "⟦⟧"])
def test_brackets_in_a_name_stay_as_they_are(name):
    assert metric(f"{name} moved {inches(10)}.") == f"{name} moved 25.4 cm."


def test_a_refusal_reads_in_either_unit():
    refusal = Refused(f"Too far: {inches(10)}.")
    assert (str(refusal), refusal.message("cm")) == ("Too far: 10\u00a0in.", "Too far: 25.4\u00a0cm.")


def test_lists():
    assert [listed(range(count)) for count in range(4)] == ["", "0", "0 and 1", "0, 1 and 2"]
