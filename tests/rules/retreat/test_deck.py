"""The deck as a whole."""

import re
from pathlib import Path

import pytest

from rules.errors import Refused
from rules.retreat.cards.deck import CARDS
from tests.rules.retreat.column import column
from tests.rules.retreat.field import (
    act,
    card,
)


def test_every_card_has_a_test():
    tests = "".join(
        path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*_and_*.py")
    )
    assert set(re.findall(r"def test_([cdhs](?:10|[2-9jqka]))_", tests)) == {code.lower() for code in CARDS}
    assert len(CARDS) == 52


def test_the_deck_is_shuffled_when_it_runs_out():
    state = column()
    state.deck = ["DA"]
    state = card(state, "DA")
    assert len(card(state, "DA").deck) == 51


def test_a_drawn_card_cannot_come_again():
    state = card(column(), "DA")
    state.card_due = True
    with pytest.raises(Refused, match="Choose one of"):
        act(state, None, "card", choices=["DA"])
