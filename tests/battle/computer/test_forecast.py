import json

import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

from battle.computer.forecast import Scenario, interval
from battle.computer.simulation import Outcome
from battle.setup import load_setup
from rules import catalogue
from rules.errors import Refused
from vedette.main import app

RAID = catalogue.rule_set("club").scenario


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 40), (13, 40), (100, 100)])
def test_the_interval_is_wilsons(wins, games):
    assert interval(wins, games) == pytest.approx(
        binomtest(wins, games).proportion_ci(method="wilson"), abs=1e-4
    )


@pytest.mark.parametrize(
    ("reivers", "wardens", "drawn", "verdict"),
    [
        (20, 18, 2, "It looks fair."),
        (29, 11, 0, "It favours the Reivers side."),
        (2, 38, 0, "It strongly favours the Wardens side."),
        (3, 1, 0, "These games are too few to tell whether it is fair."),
        (0, 0, 2, "These games are too few to tell whether it is fair."),
        (5, 2, 33, "It is mostly drawn."),
    ],
)
def test_the_verdict_says_no_more_than_the_games_show(reivers, wardens, drawn, verdict):
    winners = ["reivers"] * reivers + ["wardens"] * wardens + [None] * drawn
    found = Scenario(load_setup(RAID)).forecast([Outcome(each, 6, {"reivers": 3}) for each in winners])
    assert (found.wins, found.draws, found.verdict) == (
        {"reivers": reivers, "wardens": wardens},
        drawn,
        verdict,
    )
    assert [side.losses for side in found.sides.values()] == [3, 0]


def test_simulate_gives_the_games_that_its_seed_stands_for():
    done = CliRunner().invoke(app, ["simulate", str(RAID), "--games", "2", "--random", "wardens", "--json"])
    scenario = Scenario(load_setup(RAID), "wardens")
    assert json.loads(done.stdout) == scenario.forecast([scenario.play(0), scenario.play(1)]).model_dump()
    assert json.loads(done.stdout)["wins"] == {"reivers": 2, "wardens": 0}


@pytest.mark.parametrize(
    ("text", "flags", "told"),
    [
        (RAID.read_text(encoding="utf-8"), ["--random", "warden"], 'no side "warden".*wardens'),
        ("format = 1\n[table]\nsize = [48, 36]\n", [], "names no rule set"),
        (
            'format = 1\nrules = "retreat"\n[table]\nsize = [48, 36]\n[[units]]\nid = "a"\nside = "french"\n'
            'type = "officer"\n[[units.stands]]\nid = "b"\ndiameter = 1\ntags = [{ id = 20, size = 0.6 }]\n',
            [],
            "no place: a. Deploy",
        ),
    ],
    ids=["side", "rules", "places"],
)
def test_what_cannot_be_simulated_is_refused_with_its_file_and_cure(tmp_path, text, flags, told):
    (path := tmp_path / "night.toml").write_text(text, encoding="utf-8")
    with pytest.raises(Refused, match=f"night.toml: .*{told}"):
        CliRunner().invoke(app, ["simulate", str(path), *flags], catch_exceptions=False)
