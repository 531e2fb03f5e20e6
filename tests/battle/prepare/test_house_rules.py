import tomllib

import pytest

from battle.prepare.house_rules import chart_views, house_file
from battle.setup.rule_set_part import starting_state
from rules import catalogue
from rules.errors import Refused

OWN_GAME = b"""format = 1
rules = "club"
[game]
sides = { north = "North", south = "South" }
[troops]
pikes = { move = 5, stands = 3 }
"""


def chart(umpire, key):
    return next(view for view in chart_views(umpire.draft) if view.key == key)


def fits(form, value):
    """Whether the page's form can show this value whole."""
    if value is None or form.kind == "any":
        return form.optional or form.kind == "any"
    if form.kind == "record":
        return [f.key for f in form.fields] == list(value) and all(fits(f, value[f.key]) for f in form.fields)
    if form.kind == "row":
        return all(fits(field, each) for field, each in zip(form.fields, value, strict=True))
    if form.kind in ("list", "map"):
        return all(fits(form.item, each) for each in (value if form.kind == "list" else value.values()))
    if form.kind == "choice":
        return value in form.choices
    if form.written:
        return isinstance(value, int | float | str)
    return isinstance(value, {"whole": int, "number": (int, float), "text": str, "flag": bool}[form.kind])


@pytest.mark.parametrize("rules", catalogue.games())
def test_every_chart_and_option_has_a_form_and_comes_back_from_it_unchanged(umpire, rules):
    view = umpire.new(rules)
    assert all(fits(form, form.default) for form in view.options + view.unit_keys)
    charts = chart_views(umpire.draft)
    assert charts and all(fits(each.form, each.values) for each in charts)
    for each in charts:
        umpire.do("chart", chart=each.key, values=each.values)
    umpire.import_house_rules(house_file(umpire.draft, whole=True).encode(), "all.toml")
    assert [(c.values, c.changed) for c in chart_views(umpire.draft)] == [(c.values, False) for c in charts]
    assert view.own_charts or [c.source for c in chart_views(umpire.draft)] == [c.source for c in charts]


def test_a_clubs_numbers_reach_the_game_travel_in_a_file_and_can_be_put_back(umpire):
    umpire.new("civil-war", scenario=True)
    weapons = chart(umpire, "weapons").values
    umpire.do("chart", chart="weapons", values=weapons | {"rifles": weapons["rifles"] | {"range": 7}})
    assert (chart(umpire, "weapons").source, chart(umpire, "weapons").changed) == ("club", True)
    saved = house_file(umpire.draft, whole=False)
    assert list(tomllib.loads(saved)) == ["format", "rules", "weapons"]
    assert umpire.do("chart", chart="weapons", values=None).setup.charts == {}
    umpire.import_house_rules(saved.encode("utf-16"), "ours.toml")
    assert starting_state(umpire.draft.checked()).charts.weapons.rifles.range == 7


def test_bad_numbers_and_another_games_file_are_refused(umpire):
    before = umpire.new("civil-war")
    with pytest.raises(Refused, match="turns"):
        umpire.do("chart", chart="game", values={"turns": -1})
    with pytest.raises(Refused, match="rifles > range can't be left out"):
        umpire.do("chart", chart="weapons", values={"rifles": {"range": None}})
    with pytest.raises(Refused, match="train_dice"):
        umpire.do("options", values={"train_dice": 1.5})
    with pytest.raises(Refused, match='is for "club"'):
        umpire.import_house_rules(OWN_GAME, "ours.toml")
    assert umpire.view() == before


def test_an_option_is_set_and_cleared(umpire):
    umpire.new("retreat")
    assert umpire.do("options", values={"fog_range": 9}).setup.options == {"fog_range": 9}
    assert umpire.do("options", values={"fog_range": None}).setup.options == {}


def test_a_clubs_own_game_replaces_the_example_and_is_edited_on_the_page(umpire):
    umpire.new("club", scenario=True)
    view = umpire.import_house_rules(OWN_GAME, "pike.toml")
    assert (list(view.vocabulary.types), view.setup.units) == (["pikes"], [])
    assert "Took off" in view.note
    troops = chart(umpire, "troops").values
    umpire.do("chart", chart="troops", values={"horse": troops["pikes"] | {"stands": 2}})
    assert len(umpire.added("south", "horse").stands) == 2
    assert list(umpire.draft.vocabulary().types) == ["horse"]
