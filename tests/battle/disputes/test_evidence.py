import math

import numpy as np
import pytest

from battle.disputes.card import inset_photo, verdict_card
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.saved.entries import Settings
from battle.saved.saved_game import SavedGame
from calibration.errors import PictureError
from rules.errors import NotYours, Refused
from tests.battle.disputes import photographed
from tests.battle.disputes.photographed import OVERHANG
from tests.rules.retreat.field import plain


@pytest.fixture
def game(tmp_path):
    settings = Settings(close_calls="measured")
    path = tmp_path / "game.vedette"
    with Battle.create(path, photographed.setup(), photo=photographed.photo(), settings=settings) as game:
        yield game


def edge_in(game, verdict, index):
    """How far inward of its middle an inset shows the edge of the base, and how blurred that is, in inches."""
    with SavedGame(game.path) as saved:
        pixels = decoded(inset_photo(saved, verdict.id, index))
    inset = verdict.reading.insets[index]
    side = len(pixels)
    across = round(side / 2 + math.copysign(side / 5, 8 - inset.point[0]))
    redness = (pixels[:, across - 10 : across + 10].astype(float) @ (0, -1, 1)).mean(axis=1)
    redness = redness[side // 2 - 80 : side // 2 + 80][:: -1 if inset.inward[1] > 0 else 1]
    share = (redness - redness[-10:].mean()) / (redness[:10].mean() - redness[-10:].mean())
    inch = side / inset.across
    return (share.sum() - 80) / inch, np.sum((share > 0.2) & (share < 0.8)) / inch


def test_the_insets_show_where_each_base_really_ends(game):
    verdict = game.dispute("french", "line", "jaegers")
    assert [edge_in(game, verdict, index)[0] for index in (0, 1)] == pytest.approx([0, OVERHANG], abs=0.03)


def test_the_ruling_follows_a_dragged_end(game):
    verdict = game.dispute("french", "line", "jaegers", limit=11.9)
    assert verdict.outcome == "beyond"
    dragged = game.challenge_verdict("french", verdict.id, dragged=[0, OVERHANG])
    assert dragged.outcome == "within"
    assert math.dist(*dragged.line) == pytest.approx(verdict.measurement.distance - OVERHANG, abs=1e-4)
    assert plain(dragged.value).startswith(f"{math.dist(*dragged.line):.2f} ±")
    assert "The end at Jägers was set by eye, 0.12 in shorter." in plain(" ".join(dragged.details))
    assert game.measure("french", "line", "jaegers").distance == pytest.approx(dragged.measurement.distance)
    assert game.dispute("russian", "line", "jaegers").evidence.dragged == [0, OVERHANG]
    assert game.dispute("russian", "jaegers", "line").value == dragged.value
    with SavedGame(game.path) as saved:
        assert decoded(verdict_card(saved, dragged.id)).shape[1] > 1280 + 480


@pytest.mark.parametrize("dragged", [[0], [0, 0.6], [math.nan, 0]])
def test_a_drag_that_makes_no_sense_is_refused(game, dragged):
    with pytest.raises(Refused):
        game.challenge_verdict("french", game.dispute("french", "line", "jaegers").id, dragged=dragged)


def test_a_close_up_with_no_anchor_gives_a_sharper_inset_in_the_same_place(game):
    verdict = game.dispute("french", "line", "jaegers")
    (_, blur), inset = edge_in(game, verdict, 1), verdict.reading.insets[1]
    closer = game.send_close_up("russian", verdict.id, photographed.close_up((8, 18.5)))
    assert [each.close_up for each in closer.reading.insets] == [False, True]
    assert (closer.value, closer.reading.insets[1].point) == (verdict.value, inset.point)
    edge, sharper = edge_in(game, closer, 1)
    assert edge == pytest.approx(OVERHANG, abs=0.03)
    assert sharper < 0.6 * blur


def test_a_photo_sent_with_no_anchor_is_a_close_up_of_the_last_dispute(game):
    with pytest.raises(PictureError, match="anchor"):
        game.send_photo(photographed.close_up((8, 18.5)))
    game.dispute("french", "line", "jaegers")
    game.send_photo(photographed.close_up((8, 18.5)))
    assert game.view("public").verdict.reading.insets[1].close_up


def test_a_close_up_that_cannot_help_is_refused(game):
    verdict = game.dispute("french", "line", "jaegers")
    with pytest.raises(PictureError, match="no tag"):
        game.send_close_up("french", verdict.id, photographed.close_up((14, 12)))
    with pytest.raises(Refused, match="neither end"):
        game.send_close_up("french", verdict.id, photographed.close_up((25, 17.5)))
    with pytest.raises(NotYours):
        game.send_close_up("public", verdict.id, photographed.close_up((8, 18.5)))
    game.send_photo(photographed.photo(jaegers=(10, 18, 180)))
    with pytest.raises(Refused, match="has moved"):
        game.send_close_up("french", verdict.id, photographed.close_up((8, 18.5)))


def test_sight_shows_the_corner_that_decides(game):
    verdict = game.dispute("french", "gun", "cossacks", question="sight")
    (inset,) = verdict.reading.insets
    assert math.dist(inset.point, (20.95, 13)) < 0.3
    assert "The corner of the building decides." in verdict.details
