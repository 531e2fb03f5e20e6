import math
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battle.disputes import findings, readings
from battle.disputes.card import verdict_card
from battle.disputes.verdict import Evidence
from battle.live import replay
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.saved.entries import Settings
from battle.saved.saved_game import SavedGame
from battle.setup import check_setup
from rules.errors import NotYours, Refused
from rules.lengths import PER_INCH, shown
from rules.offers import Limit
from rules.table.pieces import Place, Stand
from rules.table.table import Table
from tests.battle import duel
from tests.battle.live.test_game import answer, declare, log


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.floats(-1, 1),
    st.sampled_from([12, 11.25, 40 / 2.54]),
    st.sampled_from([0.0]) | st.floats(0.001, 0.4),
    st.booleans(),
    st.sampled_from(["in", "cm"]),
    st.sampled_from([Evidence(), Evidence(dragged=[0.07, -0.2]), Evidence(tape=12.1)]),
)
def test_line_number_margin_and_verdict_always_agree(off, most, error, inclusive, units, evidence):
    table = Table((72, 48), stands={"a": stand("a", 10), "b": stand("b", 11 + most + off)})
    reading = readings.of_range(table, table.of("a"), table.of("b"), {}).model_copy(update={"error": error})
    limit = Limit(name="", inches=most, inclusive=inclusive)
    found = findings.finding("range", reading, limit, evidence, units, waits=False)
    value, text = shown([found.value, found.text], units)
    figure, doubt = [*map(float, re.findall(r"[\d.]+", value)), 0][:2]
    bound = float(re.search(r"limit is (?:under )?([\d.]+)", text)[1])
    margin = float(by[1]) if (by := re.search(r"by ([\d.]+)", text)) else 0
    yes = figure <= bound if inclusive else figure < bound
    assert (found.outcome == "within") == yes == ("in range" in text.lower())
    assert margin == pytest.approx(abs(bound - figure))
    assert margin <= doubt + 1e-9 if found.comparison.close else margin >= doubt - 1e-9
    drawn = evidence.tape or math.dist(*findings.line(reading, evidence))
    assert drawn * PER_INCH[units] == pytest.approx(
        figure, abs=0.051 if re.match(r"\d+\.\d\D", value) else 0.0051
    )


def stand(key, y):
    return Stand(key, key, (2, 1), place=Place(10, y))


def test_a_verdict_is_kept_with_its_evidence_even_in_the_middle_of_an_action(game, camera):
    declare(game, "fire")
    camera.show("r", 10, 22.5)
    verdict = game.dispute("red", "blue", "r")
    assert math.dist(*verdict.measurement.line) == pytest.approx(verdict.measurement.distance)
    assert log(game, "public") == [
        "Blue to red: 11.50 ± 0.05 in. In range by 0.50 in. Over 99% sure. The limit is 12 in (gun)."
    ]
    assert game.log("public")[-1].rule == "D-1"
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
    camera.show("r", 10.5, 22.98)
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


def test_a_close_verdict_stands_until_it_is_challenged(game, camera):
    game.change_settings(Settings(close_calls="measured"))
    camera.show("r", 10, 22.96)
    verdict = game.dispute("blue", "blue", "red")
    assert (verdict.outcome, verdict.close, round(verdict.sure, 2)) == ("within", True, 0.94)
    assert "In range by 0.04 in. 94% sure. A close call, so the camera's reading stands." in log(game)[-1]
    verdict = game.challenge_verdict("red", verdict.id)
    assert (verdict.outcome, "Challenged by Red." in verdict.finding) == ("close", True)
    verdict = game.challenge_verdict("blue", verdict.id, tape=11.99)
    assert verdict.outcome == "within"
    verdict = game.challenge_verdict("red", verdict.id)
    assert (verdict.outcome, "The tape reads 11.99" in log(game)[-1]) == ("close", True)
    verdict = game.settle(verdict.id, within=False)
    with pytest.raises(NotYours, match="umpire has settled"):
        game.challenge_verdict("blue", verdict.id, tape=11)


def test_a_tape_is_the_headline_and_holds_until_either_unit_moves(game, camera):
    camera.show("r", 10, 22.92)  # the camera has no doubt, but it is wrong
    verdict = game.settle(game.dispute("blue", "blue", "red").id, tape=12.1)
    assert log(game) == [
        "Blue to red: 12.10 in. The tape reads 12.10 in. Out of range by 0.10 in. The limit is 12 in (gun)."
    ]
    assert (verdict.marks[-1].text, verdict.sure, verdict.guides) == (verdict.value, None, [])
    game.close()
    with Battle(game.path) as game:
        camera.show("r", 10, 22.9)
        assert game.measure("red", "red", "blue").distance == pytest.approx(12.1)
        assert game.dispute("red", "red", "blue", limit=20).evidence.tape == pytest.approx(12.1)
        declare(game, "fire")
        assert game.view("blue").prompt.needs == [6, 6]
        answer(game)
        camera.show("r", 10, 22.7)
        declare(game, "fire")
        assert game.view("blue").prompt.needs == [4, 4]


@pytest.mark.parametrize(("within", "need"), [(True, 4), (False, 6)])
@pytest.mark.parametrize("y", [22.98, 23.02])
def test_the_shot_does_not_ask_what_the_umpire_has_ruled(game, camera, y, within, need):
    camera.show("r", 10, y)
    game.settle(game.dispute("blue", "blue", "red").id, within=within)
    declare(game, "fire")
    assert game.view("blue").prompt.needs == [need, need]


def test_asking_again_does_not_roll_the_die_again(game, camera):
    game.change_settings(Settings(close_calls="die"))
    camera.show("r", 10, 22.98)
    assert len({game.dispute("blue", "blue", "red").finding for _ in range(6)}) == 1
    assert len(log(game)) == 1


@pytest.mark.parametrize("close_calls", ["measured", "die", "umpire"])
@pytest.mark.parametrize(("ends", "limit"), [(("red", "blue"), 12), (("blue", "red"), 11.99)])
def test_asking_another_way_does_not_undo_the_umpires_ruling(game, camera, close_calls, ends, limit):
    game.change_settings(Settings(close_calls=close_calls))
    camera.show("r", 10, 22.98)
    game.settle(game.dispute("blue", "blue", "red").id, within=False)
    again = game.dispute("blue", *ends, limit=limit)
    assert again.finding.startswith("An earlier ruling holds: out of range.")
    assert game.dispute("blue", *ends, limit=20).finding.startswith("In range by")
    with pytest.raises(NotYours):
        game.challenge_verdict("blue", again.id, tape=11)
    declare(game, "fire")
    assert game.view("blue").prompt.needs == [6, 6]


def test_asking_from_the_other_end_rolls_no_second_die(game, camera):
    game.change_settings(Settings(close_calls="die"))
    camera.show("r", 10, 22.98)
    first, again = game.dispute("blue", "blue", "red"), game.dispute("red", "red", "blue", limit=12)
    assert (again.outcome, again.evidence.die) == (first.outcome, None)


def test_the_umpires_tape_is_final_under_any_limit(game, camera):
    camera.show("r", 10, 22.98)
    game.settle(game.dispute("blue", "blue", "red").id, tape=12.1)
    with pytest.raises(NotYours):
        game.challenge_verdict("blue", game.dispute("blue", "blue", "red", limit=20).id, tape=11)


def test_every_dispute_can_be_reopened_from_the_log_and_is_in_the_replay(game):
    first = game.dispute("blue", "blue", "red")
    declare(game, "scheme", None)
    answer(game, choice="yes")
    second = game.dispute("red", "blue", "red", question="sight")
    assert [game.verdict(line.verdict) for line in game.view("red").log] == [first, second]
    with SavedGame(game.path) as saved:
        assert [step.disputes for step in replay.steps(saved, "blue")] == [[first.id], [second.id]]
        assert [step.disputes for step in replay.steps(saved, "red")] == [[first.id, second.id]]
        assert [each.value for each in replay.frame(saved, "red", 1).verdicts] == ["10.0\u00a0in", "Clear"]


def test_a_verdict_from_format_1_opens_and_can_be_settled(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "games-format-1" / "retreat.vedette", tmp_path)
    with Battle(Path(path)) as game:
        old = game.view("umpire").verdict
        settled = game.settle(old.id, tape=old.limit.inches + 1)
        assert (settled.outcome, settled.replaces) == ("beyond", old.id)
        with SavedGame(game.path) as saved:
            assert decoded(verdict_card(saved, settled.id)).shape[1] == 1280
