from fractions import Fraction

import icepool
from hypothesis import given
from hypothesis import strategies as st

from rules import odds


@given(st.lists(st.integers(0, 8), min_size=1, max_size=8))
def test_hit_odds_agree_with_icepool(needs):
    hits = sum((icepool.d6 >= need).map(lambda hit: int(hit)) for need in needs)
    assert odds.hit_odds(needs) == [hits.probability(count) for count in range(len(needs) + 1)]
    assert odds.expected_hits(needs) == hits.mean()


def test_outcomes_are_exact():
    assert odds.outcomes(lambda a, b: a + b < 10, 6, 6) == {True: Fraction(5, 6), False: Fraction(1, 6)}
