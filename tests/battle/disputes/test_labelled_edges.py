"""The bases are flocked like the cloth, so that only an eye can find their edges."""

import cv2
import pytest

from battle.live.game import Battle
from rules.story import UMPIRE
from rules.table.pieces import Place
from support.labelled import Troops, labelled_setup, picture
from support.pictures import FELT


@pytest.fixture
def game(tmp_path):
    setup = labelled_setup({"foot": ("red", 5, "line"), "foe": ("blue", 3, "line")})
    fronts = {"foot": Place(9, 6, 0), "foe": Place(16.5, 12, 180)}
    troops = [Troops.of(setup, unit, front, base=FELT) for unit, front in fronts.items()]
    photo = cv2.imencode(".png", picture(troops))[1].tobytes()
    with Battle.create(tmp_path / "game.vedette", setup, photo=photo) as game:
        yield game


def test_a_close_call_is_decided_at_the_real_edges(game):
    verdict = game.dispute(UMPIRE, "foot", "foe", 6.1)
    assert (verdict.outcome, verdict.to_check) == ("close", [0, 1])
    assert "magnifier" in verdict.finding
    verdict = game.challenge_verdict(UMPIRE, verdict.id, dragged=[0, 0], checked=[True, False])
    assert (verdict.outcome, verdict.to_check) == ("close", [1])
    verdict = game.challenge_verdict(UMPIRE, verdict.id, dragged=[0, 0], checked=[True, True])
    assert (verdict.outcome, verdict.to_check) == ("within", [])
    assert 0.04 < verdict.measurement.error < 0.08
    assert game.dispute(UMPIRE, "foe", "foot", 6.1).outcome == "within"


def test_an_edge_that_is_elsewhere_turns_the_answer(game):
    verdict = game.dispute(UMPIRE, "foot", "foe", 6.1)
    verdict = game.challenge_verdict(UMPIRE, verdict.id, dragged=[-0.2, -0.02])
    assert verdict.outcome == "beyond"
    assert game.measure(UMPIRE, "foot", "foe").distance == pytest.approx(6.22, abs=0.04)


@pytest.mark.parametrize(("short", "outcome"), [(0, "within"), (0.25, "beyond")])
def test_contact_with_an_untagged_stand_is_decided_at_its_real_edge(tmp_path, short, outcome):
    """The ends of two lines are near enough to count, unless one stand is out of its rank."""
    units = {"foot": ("french", 5, "line"), "foe": ("russian", 3, "line")}
    setup = labelled_setup(units, "retreat", type="infantry")
    foot = Troops.of(setup, "foot", Place(9, 8, 0), base=FELT).nudged("foot-4", 0, -short)
    foe = Troops.of(setup, "foe", Place(15.5, 8.15, 180), base=FELT)
    photo = cv2.imencode(".png", picture([foot, foe]))[1].tobytes()
    with Battle.create(tmp_path / "game.vedette", setup, photo=photo) as game:
        verdict = game.dispute(UMPIRE, "foot", "foe", question="contact")
        assert (verdict.outcome, verdict.to_check) == ("close", [0, 1])
        verdict = game.challenge_verdict(UMPIRE, verdict.id, dragged=[-short, 0], checked=[True, True])
        assert verdict.outcome == outcome
