"""The same things are put on the table in all four games, and each must give the same answer.

A unit of one stand, 2 in square, starts at (20, 20) facing +y, with a move of at least 6 in.
"""

from dataclasses import replace

import pytest

from rules import engine
from rules.catalogue import rule_set
from rules.prompts import Answer
from rules.story import UMPIRE
from rules.table.pieces import Place
from tests.rules import playing
from tests.rules.boxer import field as boxer
from tests.rules.civil_war import tables as civil_war
from tests.rules.retreat import field as retreat


def units(side, enemy, kind, start, **keys):
    """The mover, a friend whose near edge is at y = 25, and a distant enemy."""
    return [
        {"id": key, "side": own, "type": kind, "stands": [{"id": key, "size": [2, 2], "at": at}], **keys}
        for key, own, at in (("mover", side, start), ("friend", side, (20, 26)), ("enemy", enemy, (68, 44)))
    ]


def across(kind, barrier):
    return [retreat.box(kind, barrier[0], 17.9, barrier[1], 18.1)] if barrier else []


def in_retreat(start, barrier):
    state = retreat.game(*units("french", "russian", "infantry", start), retreat.officer(y=46), terrain=[])
    state.barricades = [((barrier[0], 18), (barrier[1], 18))] if barrier else []
    return state


def in_boxer(start, barrier):
    guns = units("western", "chinese", "field-gun", start, carriage="limbered")
    return boxer.free_to_move(boxer.battle(*guns, terrain=across("gully", barrier), size=(72, 48)), "mover")


def in_civil_war(start, barrier):
    troops = units("red", "white", "infantry", start)
    return civil_war.game(*troops, terrain=across("river", barrier), phase=civil_war.Phase.MOVEMENT)


def in_club(start, barrier):
    charts = {
        "game": {"sides": {"blue": "Blue", "green": "Green"}},
        "troops": {"foot": {"move": 6}},
        "terrain": {"river": {"impassable": True}},
    }
    troops = units("blue", "green", "foot", start)
    state = playing.muster("club", troops, charts=charts, terrain=across("river", barrier))
    return playing.act(rule_set("club"), state, None, "start").state


GAMES = {"retreat": in_retreat, "boxer": in_boxer, "civil-war": in_civil_war, "club": in_club}


def answer(game, end, start=(20, 20), barrier=None, error=0.0):
    rules, state = rule_set(game), GAMES[game](start, barrier)
    state = state.on(state.table.with_places({s.id: replace(s.at, error=error) for s in state.table.placed}))
    rule = engine.declared(rules, engine.offered(rules, state, UMPIRE, "mover", "move"), {})
    waiting = engine.run(state, rule, [], lambda _: None).waiting
    check = waiting.check(Answer(places={"mover": Place(*end, error=error)}))
    for words in ("not moved", "on top of friend", "off the table"):
        if words in check.text:
            return words
    return "moved" if check.ok else "refused"


CASES = {
    "touching a friend": ({"end": (20, 24)}, "moved"),
    "0.1 in into a friend": ({"end": (20, 24.1)}, "moved"),
    "0.2 in into a friend": ({"end": (20, 24.2)}, "on top of friend"),
    "0.9 in into a friend": ({"end": (20, 24.9)}, "on top of friend"),
    "0.3 in into a friend, within the error": ({"end": (20, 24.3), "error": 0.1}, "moved"),
    "0.4 in into a friend, beyond the error": ({"end": (20, 24.4), "error": 0.1}, "on top of friend"),
    "centred on a friend, whatever the error": ({"end": (20, 25.5), "error": 0.9}, "on top of friend"),
    "a corner turned into a friend": ({"end": (20, 24, 45)}, "on top of friend"),
    "turned 3 degrees": ({"end": (20, 20, 3)}, "not moved"),
    "turned 10 degrees": ({"end": (20, 20, 10)}, "moved"),
    "nudged": ({"end": (20.08, 20)}, "not moved"),
    "shifted 0.25 in": ({"end": (20.25, 20)}, "moved"),
    "shifted 0.25 in, within the error": ({"end": (20.25, 20), "error": 0.1}, "not moved"),
    "short of a barrier": ({"end": (20, 18.2), "barrier": (0, 72)}, "moved"),
    "on a barrier": ({"end": (20, 18), "barrier": (0, 72)}, "refused"),
    "over a barrier": ({"end": (20, 16), "barrier": (0, 72)}, "refused"),
    "round the end of a barrier": ({"end": (20, 16), "barrier": (0, 21)}, "moved"),
    "round an end that is too far off": ({"end": (20, 16), "barrier": (0, 30)}, "refused"),
    "overhanging the edge": ({"start": (3, 20), "end": (0.1, 20)}, "moved"),
    "off the edge": ({"start": (3, 20), "end": (-0.1, 20)}, "off the table"),
    "off the edge, within the error": ({"start": (3, 20), "end": (-0.05, 20), "error": 0.1}, "moved"),
}


@pytest.mark.parametrize("case", CASES)
def test_every_game_gives_the_same_answer(case):
    given, expected = CASES[case]
    assert {game: answer(game, **given) for game in GAMES} == dict.fromkeys(GAMES, expected)
