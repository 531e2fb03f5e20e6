import re

import pytest

from battle.disputes import findings
from rules.offers import Limit
from rules.words import in_centimetres, inches, listed


def metric(text):
    return in_centimetres(text).replace("\u00a0", " ")


def test_only_lengths_are_converted():
    text = f"3 in the cone at {inches(6)}, {inches(5.2, 1)} and 11.90 ± {inches(0.1, 2)}."
    assert metric(text) == "3 in the cone at 15.2 cm, 13.2 cm and 30.23 ± 0.25 cm."


def test_whole_inches_go_to_the_millimetre_unless_a_reading_is_near():
    assert metric(f"Up to {inches(12)}.") == "Up to 30.5 cm."
    assert metric(f"{inches(13.98)}, over {inches(12)}") == "35.51 cm, over 30.5 cm"
    assert metric(f"{inches(11.99)}, under {inches(12)}") == "30.45 cm, under 30.48 cm"


@pytest.mark.parametrize("decimals", [None, 1, 2])
def test_a_reading_keeps_its_side_of_every_whole_limit(decimals):
    for limit in range(1, 49):
        for step in range(-12, 13):
            text = f"{inches(limit + step / 100, decimals)} of {inches(limit)}"
            before, after = ([*map(float, re.findall(r"[\d.]+", each))] for each in (text, metric(text)))
            assert (before[0] < before[1], before[0] > before[1]) == (
                after[0] < after[1],
                after[0] > after[1],
            )


@pytest.mark.parametrize("inclusive", [True, False])
def test_a_verdicts_limit_stays_exact(inclusive):
    assert "30.48 cm" in metric(findings.finding("beyond", Limit(name="", inches=12, inclusive=inclusive)))


def test_lists():
    assert [listed(range(count)) for count in range(4)] == ["", "0", "0 and 1", "0, 1 and 2"]
