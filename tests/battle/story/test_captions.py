import shutil
from pathlib import Path

import pytest
from shapely import box

from battle.saved.saved_game import SavedGame
from battle.story.captions import Units, caption
from battle.story.moments import Story
from rules import marks
from rules.lengths import shown
from rules.offers import UnitCard
from rules.story import Die, Line

NAMES = {"c": ("Cossacks", "russian"), "j": ("Jaegers", "russian"), "l": ("4th Line", "french")}
ROLL = [Die(sides=6, score=4, hit=True)]


def units(centres=None, gone="", **strengths):
    cards = {
        key: UnitCard(
            id=key, name=name, side=side, type="", strength=strengths.get(key, 12), lost=key in gone
        )
        for key, (name, side) in NAMES.items()
    }
    return Units(cards, {"c": (0, 0), "j": (0, -9), "l": (0, 20)} | (centres or {}))


def line(topic, named, weight=0, dice=(), hits=None):
    return Line(
        text="Men 4 and 8 killed. Take the stands off.",
        topic=topic,
        units=list(named),
        weight=weight,
        dice=dice,
        hits=hits,
    )


@pytest.mark.parametrize(
    ("lines", "after", "expected"),
    [
        ([line("fire", "cl", 0, ROLL)], units(), "Cossacks fired on 4th Line in vain."),
        ([line("fire", "cl", 1, ROLL)], units(), "Cossacks scored 1 hit on 4th Line."),
        (
            [line("fire", "cl", 2), line("fire", "jl", 1), line("loss", "l", 3)],
            units(l=9),
            "Cossacks and Jaegers tore into 4th Line, who lost 3.",
        ),
        (
            [line("fire", "lc", 2), line("loss", "c", 3)],
            units(gone="c", c=0),
            "4th Line finished off Cossacks.",
        ),
        (
            [line("fire", "cl", 3, ROLL * 3, hits=3), line("fire", "cl", 0, ROLL, hits=-1)],
            units(),
            "Cossacks scored 2 hits on 4th Line.",
        ),
        (
            [line("fire", "cl", 1, ROLL, hits=1), line("fire", "cl", 0, ROLL, hits=-1)],
            units(),
            "4th Line weathered the fire of Cossacks.",
        ),
        ([line("melee", "cl", 1)], units(), "Cossacks charged 4th Line."),
        ([line("move", "cl", 1)], units({"c": (0, 8)}), "Cossacks charged 4th Line."),
        (
            [line("move", "cl", 1), line("melee", "cl", 1, ROLL)],
            units({"c": (0, 8)}),
            "Cossacks fought 4th Line, and neither gave way.",
        ),
        (
            [line("melee", "cl", 1, ROLL), line("move", "l", 1), line("move", "cl", 1)],
            units(),
            "Cossacks drove back 4th Line.",  # and followed up
        ),
        (
            [line("move", "c"), Line(text="The hill is now held by Russia.", topic="score", weight=3)],
            units({"c": (6, 0)}),
            "Cossacks moved 6\u00a0in. The hill is now held by Russia.",
        ),
        (
            [line("melee", "cl", 1), line("morale", "l", 2), line("move", "l", 1)],
            units(),
            "Cossacks broke 4th Line.",
        ),
        (
            [line("melee", "cl", 1), line("fire", "lc", 2, ROLL), line("loss", "c", 2)],
            units(c=10),
            "Cossacks charged 4th Line. 4th Line hit Cossacks, who lost 2.",
        ),
        (
            [line("melee", "cl", 0, ROLL), line("melee", "lc", 0, ROLL), line("move", "c", 1)],
            units(c=10, l=11),
            "4th Line threw back Cossacks. Cossacks lost 2 and 4th Line lost 1.",
        ),
        ([line("morale", "l", 2), line("move", "l", 1)], units(), "4th Line fell back."),
        ([line("loss", "cj", 3)], units(gone="cj"), "That was the end of Cossacks and Jaegers."),
        ([line("move", "l", 1)], units(gone="l"), "4th Line left the field."),
        ([line("move", "c")], units({"c": (0, 8)}), "Cossacks advanced 8\u00a0in on 4th Line."),
        ([line("move", "c")], units({"c": (6, 0)}), "Cossacks moved 6\u00a0in."),
        ([line("move", "c")], units({"c": (0, -1.5)}), "Cossacks moved 1.5\u00a0in."),  # no enemy was near
        (
            [Line(text="", units=["l"], weight=2, marks=[marks.area("template", box(0, 0, 1, 1))])],
            units(),
            "A template caught 4th Line.",
        ),
        ([line("move", "c")], units(), ""),
        (
            [Line(text="", topic="move", units=["c"], marks=[marks.line("trail", [(0, 0), (3, 0), (3, 1)])])],
            units({"c": (1, 0)}),
            "Cossacks moved 4\u00a0in.",
        ),
        ([line("order", "c")], units(), ""),
    ],
)
def test_a_caption_says_what_came_of_it(lines, after, expected):
    assert shown(caption(lines, units(), after), "in") == expected


@pytest.mark.parametrize(
    "old",
    sorted((Path(__file__).parents[1] / "games-format-1").glob("*.vedette")),
    ids=lambda path: path.stem,
)
def test_a_game_saved_by_the_first_release_has_a_story_and_is_left_as_it_was(old, tmp_path):
    with SavedGame(Path(shutil.copy(old, tmp_path))) as saved_game:
        moments = Story().moments(saved_game)
    assert [moment.time for moment in moments] == sorted(moment.time for moment in moments)
    assert [moment.turn for moment in moments] == sorted(moment.turn for moment in moments)
    assert len({moment.key for moment in moments}) == len(moments)
    assert not [each.caption for each in moments if "Take " in each.caption or " dice at " in each.caption]
    assert any(moment.told for moment in moments) == (len(moments) > 1)
    assert (tmp_path / old.name).read_bytes() == old.read_bytes()
