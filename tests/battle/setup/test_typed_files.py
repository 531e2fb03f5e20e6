"""Lengths as people type them, likely slips, and files of an unreasonable shape."""

import json
import random

import pytest
import shapely
from typer.testing import CliRunner

from battle.library import HouseRules, read_stored
from battle.setup import parse_setup
from battle.setup.doubts import doubted_sizes
from battle.setup.rule_set_part import house_charts, starting_state
from rules.errors import Refused
from rules.lengths import shown
from tests.webui.skirmish import SETUP
from vedette.main import app

TYPED = """format = 1
rules = "retreat"
options = { fog_range = "2 ft" }
charts.artillery.light.ball_range = "50.8 cm"
table.size = ["6 ft", "47½"]
cameras = [{ height = "5' 3\\"" }]
anchors = [{ tag = 0, size = "50,8mm", at = ["2 in", "2 1/2"] }]
terrain = [{ kind = "hill", outline = [[0, 0], ["1 ft", 0], [0, "254 mm"]], height = "3/4" }]
[[units]]
id = "a"
side = "french"
type = "infantry"
[[units.stands]]
id = "a1"
diameter = "25.4mm"
at = ["127 cm", 5]
tags = [{ id = 40, size = "0,75", at = [0, "-¾"], height = "1⅛" }]
"""
BASES = """format = 1
table.size = [48, 48]
units = [
  {{ id = "a", side = "red", stands = [{{ id = "a0", size = {}, at = [24, 10] }}] }},
  {{ id = "b", side = "blue", stands = [{{ id = "b0", diameter = {}, at = [24, 40] }}] }},
]
"""
HOUSE = 'format = 1\nrules = "retreat"\n'


def test_every_length_of_a_set_up_may_be_text():
    setup = parse_setup(TYPED)
    [anchor], [hill], [stand], state = setup.anchors, setup.terrain, setup.stands, starting_state(setup)
    assert (setup.table.size, setup.cameras[0].height, anchor.size, anchor.at) == (
        (72, 47.5),
        63,
        2,
        (2, 2.5),
    )
    assert (hill.outline, hill.height) == ([(0, 0), (12, 0), (0, 10)], 0.75)
    assert (stand.diameter, stand.at) == (1, (50, 5))
    assert [(tag.size, tag.at, tag.height) for tag in stand.tags] == [(0.75, (0, -0.75), 1.125)]
    assert (state.options.fog_range, state.charts.artillery.light.ball_range) == (24, 20)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"6 ft"', '"1,830 mm"', "table > size 1: 1,830 is unclear. Write 1830 or 1.830"),
        ('"6 ft"', '"6 furlongs"', 'table > size 1: "6 furlongs" is not a length'),
        ('"6 ft"', '"90 ft"', "table > size 1: should be less than or equal to 1000"),
        ('"3/4"', "3/4", "or in quotes"),
        ('"47½"', "47½", "or in quotes"),
        ("format = 1", 'format = "1"', 'format: should have no quotes. Write 1, not "1"'),
        ("id = 40", 'id = "40"', 'id: should have no quotes. Write 40, not "40"'),
    ],
)
def test_a_slip_is_placed_and_given_its_own_cure(old, new, fault):
    with pytest.raises(Refused, match=fault):
        parse_setup(TYPED.replace(old, new))


def test_so_is_one_in_a_house_rule_file():
    with pytest.raises(Refused, match="format should have no quotes"):
        house_charts(HOUSE.replace("1", '"1"'), "ours.toml", "retreat")


def test_a_file_with_crossed_ranges_opens_with_a_warning(tmp_path):
    (tmp_path / "ours.toml").write_text(HOUSE + "small_arms.musket_long.range = 1", encoding="utf-8")
    (path := tmp_path / "game.toml").write_text('house_rules = "ours.toml"\n' + SETUP, encoding="utf-8")
    result = CliRunner().invoke(app, ["measure", str(path), "line", "jaegers", "--json"])
    assert json.loads(result.stdout)["distance"] == pytest.approx(5)
    assert "is beyond its long range" in result.stderr


def test_bases_that_look_like_millimetres_are_queried_and_still_load(tmp_path):
    (path := tmp_path / "bases.toml").write_text(BASES.format([40, 20], 25), encoding="utf-8")
    result = CliRunner().invoke(app, ["measure", str(path), "a", "b", "--json"])
    assert json.loads(result.stdout)["distance"] == pytest.approx(7.5)
    assert 'If you meant millimetres, give the unit, as in "40 mm"' in result.stderr
    assert "A base of b is 25\u00a0in" in result.stderr


def test_real_bases_and_long_trays_are_not_queried():
    assert doubted_sizes(parse_setup(BASES.format('["40mm", "20mm"]', '"25mm"'))) == []
    assert doubted_sizes(parse_setup(BASES.format([12, 3], 6))) == []


def test_a_table_in_centimetres_is_queried():
    [doubt] = shown(doubted_sizes(parse_setup("format = 1\ntable.size = [180, 120]")))
    assert 'If you meant centimetres, give the unit, as in "180 cm"' in doubt


@pytest.mark.parametrize(
    "read", [parse_setup, lambda text: house_charts(text, "ours.toml", "retreat")], ids=["set-up", "house"]
)
@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("a" + ".a" * 1000 + " = 1", "line 3: a key has over 16 parts"),
        ("[a" + " . 'a,='" * 20_000 + "]", "line 3: a key has over 16 parts"),
        ('x = { "#"' + '."\\"="' * 1000 + " = 1 }", "line 3: a key has over 16 parts"),
        ("x = " + "[" * 200 + "]" * 200, "nested over 16 deep"),
        ("x = " + "{a.a.a = " * 100 + "1" + "}" * 100, "nested over 16 deep"),
        ("x = " + "[" * 100_000, "too long to read"),
        (f'artillery.title = "{"x" * 1_000_000}"', "artillery > title is over 10000 characters"),
        ("x" * 1_000_000 + " = 1", "key of over 200 characters"),
        ("x = 0x" + "f" * 100_000, "too large a number"),
        ("x = " + "= " * 500_000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_of_an_unreasonable_shape_is_refused_in_few_words(read, line, fault):
    with pytest.raises(Refused, match=fault) as caught:
        read(HOUSE + line)
    assert len(str(caught.value)) < 400


def test_dots_in_names_comments_and_numbers_are_no_key():
    dots, outline = "." * 40, [[1.5 + step, 2.5 + step**2 / 50] for step in range(30)]
    text = f"format = 1 # {dots}\nname = '''it's{dots}'''\ntable.size = [72, 48]\n"
    setup = parse_setup(f'{text}terrain = [{{ name = "\\"{dots}", kind = "woods", outline = {outline} }}]')
    assert (setup.name, setup.terrain[0].name) == (f"it's{dots}", f'"{dots}')


def test_a_kept_file_is_bounded_too(tmp_path):
    kept = {"format": 1, "name": "A", "rules": "club", "options": {}, "charts": {"a": "x" * 20_000}}
    (tmp_path / "kept.json").write_text(json.dumps(kept), encoding="utf-8")
    with pytest.raises(Refused, match="charts > a is over 10000 characters"):
        read_stored(tmp_path / "kept.json", HouseRules)


def wood_of(outline):
    text = f'format = 1\ntable.size = [72, 48]\nterrain = [{{ kind = "woods", outline = {outline} }}]'
    return parse_setup(text).terrain[0].piece().shape


def test_a_scribble_is_filled_in():
    chance = random.Random(1)
    wood = wood_of([[chance.uniform(20, 50), chance.uniform(10, 40)] for _ in range(500)])
    assert wood.is_valid and shapely.get_num_coordinates(wood) < 500
    assert wood.contains(shapely.Point(35, 25).buffer(5)) and shapely.box(20, 10, 50, 40).contains(wood)


def test_a_bow_tie_and_a_ring_with_a_small_clearing_stay_as_they_are():
    assert wood_of([[0, 0], [4, 4], [4, 4], [4, 0], [0, 4]]).area == 8
    clearing = [[2, 2], [2, 2.5], [2.5, 2.5], [2.5, 2], [2, 2]]
    assert wood_of([[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], *clearing]).area == 15.75
