from fractions import Fraction

import icepool
from hypothesis import given
from hypothesis import strategies as st

from rules import odds
from rules.words import in_centimetres, inches


@given(st.lists(st.integers(0, 8), min_size=1, max_size=8))
def test_hit_odds_agree_with_icepool(needs):
    hits = sum((icepool.d6 >= need).map(lambda hit: int(hit)) for need in needs)
    assert odds.hit_odds(needs) == [hits.probability(count) for count in range(len(needs) + 1)]
    assert odds.expected_hits(needs) == hits.mean()


def test_outcomes_are_exact():
    assert odds.outcomes(lambda a, b: a + b < 10, 6, 6) == {True: Fraction(5, 6), False: Fraction(1, 6)}


def test_only_lengths_are_converted():
    text = f"3 in the cone at {inches(6)}, {inches(5.2, 1)} and 11.90 ± {inches(0.1, 2)}."
    assert (
        in_centimetres(text).replace("\u00a0", " ")
        == "3 in the cone at 15.24 cm, 13.2 cm and 30.23 ± 0.25 cm."
    )
