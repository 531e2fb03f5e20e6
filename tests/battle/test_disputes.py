import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battle.disputes import findings
from battle.disputes.card import verdict_card
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.saved.entries import Settings
from battle.saved.saved_game import SavedGame
from battle.setup import check_setup
from rules import lengths
from rules.errors import NotYours, Refused
from rules.offers import Limit
from tests.battle import duel
from tests.battle.live.test_game import declare, log


@given(st.floats(11, 13), st.sampled_from([0.0]) | st.floats(0, 0.4), st.booleans(), st.booleans())
def test_the_number_shown_never_disagrees_with_the_verdict(distance, error, inclusive, metric):
    limit = Limit(name="", inches=12, inclusive=inclusive)
    text, outcome = findings.reading(distance, error, limit), findings.outcome(distance, error, limit)
    shown, margin = [*map(float, re.findall(r"[\d.]+", lengths.shown(text, "cm" if metric else "in"))), 0][:2]
    bound = 30.48 if metric else 12
    if outcome == "close":
        assert abs(shown - bound) <= margin + 1e-9
    else:
        assert (outcome == "within") == (shown <= bound if inclusive else shown < bound)
        assert abs(shown - bound) >= margin - 1e-9


def test_a_verdict_is_kept_with_its_evidence_even_in_the_middle_of_an_action(game, camera):
    declare(game, "fire")
    camera.show("r", 10, 22.5)
    verdict = game.dispute("red", "blue", "r")
    assert math.dist(*verdict.measurement.line) == pytest.approx(verdict.measurement.distance)
    assert log(game, "public") == ["Blue to red: 11.5 ± 0.1 in. Within the limit of 12 in (gun, D-1)."]
    with SavedGame(game.path) as saved:
        card = decoded(verdict_card(saved, verdict.id))
    assert card.shape[1] == 1280
    yellow = abs(card[:720].astype(int) - (0x42, 0xE4, 0xF0)).sum(axis=2) < 90
    assert yellow[200:520, 630:650].any(axis=1).mean() > 0.9  # the line runs up the middle


def test_a_close_call_waits_for_a_tape_or_the_umpire(game, camera):
    camera.show("r", 10, 22.98)
    verdict = game.dispute("blue", "blue", "red")
    assert verdict.outcome == "close"
    assert game.settle(verdict.id, tape=12.06).outcome == "beyond"
    assert len(log(game)) == 1
    with pytest.raises(Refused, match="settled already"):
        game.settle(verdict.id, within=True)
    game.change_settings(Settings(close_calls="measured"))
    assert game.dispute("blue", "blue", "red").outcome == "within"


def test_points_can_be_measured_but_not_by_onlookers(game):
    verdict = game.dispute("umpire", (20, 5), (23, 9), limit=4)
    assert (verdict.measurement.distance, verdict.outcome) == (pytest.approx(5, abs=1e-5), "beyond")
    assert game.measure("umpire", (10, 10), "red").clear
    with pytest.raises(NotYours):
        game.dispute("public", "blue", "red")


def test_a_verdict_of_beyond_owns_up_to_an_unseen_stand(new_duel, tmp_path):
    data = duel.setup_data()
    data["units"][1]["stands"].append({"id": "r2", "size": [2, 1], "tags": [{"id": 12, "size": 0.6}]})
    with Battle.create(tmp_path / "unseen.vedette", check_setup(data)) as game:
        assert game.dispute("blue", "blue", "red", limit=8).sentence.endswith("may be nearer.")
        assert "nearer" not in game.dispute("blue", "blue", "red", limit=12).sentence
