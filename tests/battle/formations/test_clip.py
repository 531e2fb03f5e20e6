"""A rendered clip in which a labelled unit moves, wheels, forms column and loses its labelled stand."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from battle.formations.orders import FormationChange
from battle.listing import step_json
from battle.live.game import Battle
from battle.tracking import track
from rules.story import UMPIRE
from rules.table.pieces import Place
from support.labelled import Troops, labelled_setup, picture
from support.media import write_video
from support.pictures import FELT, WOOD, expose, hand
from vision.live_tracker import LiveTracker
from vision.sources.ahead import ReadAhead

SETUP = labelled_setup(
    {"foot": ("french", 3, "line"), "foe": ("russian", 2, "line")}, "retreat", type="infantry"
)
RATE, REST = 5, 10  # frames a second, and in each rest


@cache
def clip(base):
    """Each rest's truth and pictures. A hand covers the unit as the rest begins."""
    chance = np.random.default_rng(5)
    foe = Troops.of(SETUP, "foe", Place(20, 12, 200), chance, base=base)
    start = Troops.of(SETUP, "foot", Place(8, 6, 0), chance, base=base)
    column = start.formed("column", Place(10.5, 11.5, 40), chance)
    rests = {
        "start": start,
        "moved": start.formed("line", Place(8, 10, 0), chance),
        "wheeled": start.formed("line", Place(9.5, 10.5, 40), chance),
        "column": column,
        "lost": column.without("foot-2", carrier="foot-1"),
    }
    return {
        name: (
            foot,
            [picture([foot, foe], *hand((9, 9)))] * 2 * (name != "start") + [picture([foot, foe])] * REST,
        )
        for name, foot in rests.items()
    }


class Filmed(LiveTracker):
    """Is shown a clip frame by frame, on the caller's thread."""

    def __init__(self, game):
        self.game, self.time = game, 0.0
        super().__init__(game.setup.roster())
        self.close()
        game.live_tracker.close()
        game._positions.live_tracker = self

    def now(self):
        return self.time

    def play(self, pictures):
        for pixels in pictures:
            self.time += 1 / RATE
            self._look_round()
            self._look(0, expose(pixels, self.time))
            self._publish(new_picture=True)
            self.game._positions.sightings()

    def views(self):
        return []


def outlines(game):
    return {stand.id: stand for stand in game.view(UMPIRE).stands if stand.unit == "foot"}


def assert_follows(game, foot):
    stands = outlines(game)
    assert {key: stand.state for key, stand in stands.items()} == dict.fromkeys(foot.places, "seen")
    for key, truth in foot.places.items():
        place = stands[key].place
        assert np.hypot(place.x - truth.x, place.y - truth.y) <= min(place.error, 0.15)
        assert abs((place.facing - truth.facing + 180) % 360 - 180) < 2.5


def kill_the_last_stand(game):
    card = next(card for card in game.view(UMPIRE).summary.units if card.id == "foot")
    game.correct(game.revision)
    game.edit(
        game.revision, "foot", {each.key: each.lives for each in card.figures if each.stand == "foot-2"}
    )


@pytest.mark.parametrize("base", [WOOD, FELT], ids=["by the picture", "by one tap"])
def test_outlines_follow_in_a_game(base, tmp_path):
    rests = clip(base)
    with Battle.create(tmp_path / "game.vedette", SETUP) as game:
        camera = Filmed(game)
        for name in ("start", "moved", "wheeled", "column"):
            camera.play(rests[name][1])
            if name == "column" and base == FELT:  # no edge shows
                game.form(UMPIRE, FormationChange(unit="foot", shape="column"))
            assert_follows(game, rests[name][0])
        kill_the_last_stand(game)
        [formed] = [each for each in game.view(UMPIRE).formations if each.unit == "foot"]
        assert (formed.shape, formed.label_to, formed.label_at) == ("column", "foot-1", "its rear stand")
        assert_follows(game, rests["lost"][0])
        camera.play(rests["lost"][1])
        assert_follows(game, rests["lost"][0])
        assert not any(each.label_to for each in game.view(UMPIRE).formations)


def test_outlines_follow_in_track(tmp_path):
    rests = clip(WOOD)
    pictures = [pixels for _, rest in rests.values() for pixels in rest]
    video = write_video(tmp_path / "clip.mp4", pictures, [n / RATE for n in range(len(pictures))])
    with ReadAhead([str(video)]) as cameras:
        lines = iter([json.loads(line) for line in step_json(track(SETUP, cameras))])
    before = None
    for name, (foot, rest) in rests.items():
        told = [next(lines) for _ in rest]
        seen = {k: s for k, s in told[-1]["stands"].items() if k.startswith("foot") and s["state"] == "seen"}
        found = {key: Place(stand["x"], stand["y"]) for key, stand in seen.items()}
        if name == "lost":  # with no rules to say which stand it was, only the outlines can be right
            found = dict(zip(foot.places, found.values(), strict=True))
        else:
            assert [key for key, stand in seen.items() if not stand.get("inferred")] == [foot.carrier]
            moves = [move for line in told for move in line["moves"]]
            assert sorted(move["stand"] for move in moves) == (list(foot.places) if before else [])
            for move in moves:
                only = replace(foot, stands=tuple(s for s in foot.stands if s.id == move["stand"]))
                assert move["distance"] == pytest.approx(only.worst_miss(before.places), abs=0.15)
        assert foot.worst_miss(found) < 0.1
        before = foot
