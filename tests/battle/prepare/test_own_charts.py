import pytest

from battle.prepare.house_rules import chart_views, house_file
from battle.prepare.kept_parts import Beginning
from battle.prepare.own_charts import TypedCharts
from battle.prepare.starters import starter_choices, starter_setup
from battle.setup.rule_set_part import starting_state
from rules.errors import Refused

BOW = {"bands": [{"to": 12, "hit": 4}]}


def faults(umpire, **values):
    return [(f.path, f.place, f.text) for f in TypedCharts(values=values).faults(umpire.draft)]


@pytest.mark.parametrize("key", [starter.key for starter in starter_choices()])
def test_a_copied_starter_comes_back_from_the_editor_as_it_was(umpire, key):
    assert not umpire.begin(Beginning(rules="club", starter=key)).faults
    umpire.do("charts", values={chart.key: chart.values for chart in chart_views(umpire.draft)})
    charts = starting_state(umpire.draft.playable()).charts
    assert charts.model_dump() == starting_state(starter_setup(key)).charts.model_dump()
    assert "minimum_range = 0" not in house_file(umpire.draft, whole=True)


def test_each_mistake_has_its_field_and_a_cure_in_the_pages_words(umpire):
    umpire.new(None)
    assert faults(umpire, weapons={"bow": {"bands": [{"to": 6}, {"to": 12, "hit": 0}]}})[0][:2] == (
        ["weapons", "bow", "bands", 1, "hit"],
        "Weapons › Bow › Range bands › line 2 › Hits on",
    )
    assert faults(umpire, weapons={"gun 2": BOW})[0][0] == ["weapons"]
    assert faults(umpire, weapons={"bow": {}}) == [
        (["weapons", "bow"], "Weapons › Bow", "Has no bands. Add some, or “Used in melee” switched on.")
    ]
    troops = {"foot": {"weapons": ["bwo"]}, "horse": {"move": "2 bw"}}
    found = faults(umpire, weapons={"bow": BOW}, troops=troops)
    assert [path for path, _, _ in found] == [["troops", "foot", "weapons"], ["troops", "horse", "move"]]
    assert 'Write "bow"' in found[0][2]


def test_charts_that_need_each_other_are_saved_together(umpire):
    umpire.new(None)
    charts = {"actions": {"run": {"does": "move"}}, "phases": {"go": {"actions": ["run"]}}}
    with pytest.raises(Refused, match="is not defined"):
        umpire.do("charts", values={"phases": charts["phases"]})
    assert umpire.do("charts", values=charts).setup.charts == charts


def test_just_measures_charts_travel_in_a_club_file(umpire):
    umpire.new(None)
    umpire.do("charts", values={"rings": {"command": {"to": 8}}})
    saved = house_file(umpire.draft, whole=True)
    umpire.new(None)
    assert umpire.import_house_rules(saved.encode(), "ours.toml").setup.charts["rings"]["command"] == {
        "to": 8
    }
