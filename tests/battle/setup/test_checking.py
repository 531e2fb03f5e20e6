import codecs
import contextlib
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battle.setup import check_setup, dump_setup, load_setup, parse_setup
from battle.setup.rule_set_part import charts_of, house_charts, rules_of, starting_state
from rules import catalogue
from rules.errors import Faults, Refused

CLEAN = """format = 1
name = "Bérézina"
rules = "retreat"

[options]
rounds_per_man = 6

[table]
size = [72, 48]
tag_family = "tag36h11"

[[cameras]]
height = 63

[[anchors]]
tag = 0
size = 2.0
at = [2, 2]

[[terrain]]
kind = "woods"
outline = [[10, 30], [20, 31], [18, 42], [9, 40]]

[[units]]
id = "gun"
side = "french"
type = "light-gun"
name = "Пушка"
loaded = "canister"

[[units.stands]]
id = "gun-a"
size = [2.25, 2]
figures = 8
tags = [{ id = 20, size = 0.6, at = [0, -0.75], height = 0.08 }]

[[units]]
id = "foot"
side = "russian"
type = "infantry"

[[units.stands]]
id = "foot-a"
diameter = 1.0
at = [30, 12]
facing = 90
"""


def faults_in(*changes):
    text = CLEAN
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    with pytest.raises(Faults) as caught:
        parse_setup(text, "club.toml")
    assert str(caught.value).startswith("club.toml has")
    return caught.value.faults


def test_a_set_up_gives_vision_its_tags_and_the_rules_their_table():
    setup = parse_setup(CLEAN)
    (mount,) = setup.roster().mounts
    assert (mount.tag, mount.stand, mount.at, mount.height) == (20, "gun-a", (0, -0.75), 0.08)
    stands = starting_state(setup).table.stands
    assert stands["gun-a"].place is None
    assert (stands["foot-a"].round, stands["foot-a"].at.point, stands["foot-a"].at.error) == (
        True,
        (30, 12),
        0,
    )


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("é", "e\u0301").encode(),
        CLEAN.replace('"woods"', '" Woods"').replace('"light-gun"', '"Light Gun "').encode(),
        CLEAN.replace('"retreat"', '"Retreat"').replace('"french"', '"FRENCH"').encode(),
        CLEAN.replace('"canister"', '"Canister "').replace("tag36h11", "Tag36H11").encode(),
        CLEAN.replace('id = "gun"', 'id = " gun "').encode(),
    ],
    ids=range(11),
)
def test_files_as_people_save_them_read_the_same(saved, tmp_path):
    path = tmp_path / "Bataille d'été.toml"
    path.write_bytes(saved)
    assert load_setup(path) == parse_setup(CLEAN)


def test_every_fault_is_reported_together_with_its_place_and_cure():
    faults = faults_in(
        ('"woods"', '"wods"'),
        ("rounds_per_man", "round_per_man"),
        ("id = 20", "id = 0"),
        ('"canister"', '"cannister"'),
        ('"infantry"', '"infantery"'),
        ("diameter = 1.0", "diameter = -1"),
    )
    assert sorted(faults) == [
        'options > round_per_man: is not a known key. Did you mean "rounds_per_man"?',
        'terrain 1 > kind: "wods" is not known. Did you mean "woods"?',
        'units "foot" > stands "foot-a" > diameter: should be greater than or equal to 0.01, not -1.',
        'units "foot" > type: "infantery" is not known. Did you mean "infantry"?',
        'units "gun" > loaded: "cannister" is not known. Did you mean "canister"?',
        'units "gun" > stands "gun-a": tag 0 is already on an anchor. Give each its own.',
    ]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        *(
            ("[72, 48]", f"[72, {size}]", "table > size 2")
            for size in ("nan", "inf", "-1", "0", "true", '"48 yards"', "1e9")
        ),
        ("format = 1\n", "", "format: is missing"),
        ("format = 1\n", "format = true\n", "format: "),
        ("at = [2, 2]", "at = [2, 120]", "is off the 72 by 48 in table"),
        ("id = 20", "id = 587", "tag36h11 has tags 0 to 586"),
        ('id = "foot-a"', 'id = "gun-a"', "another stand has this id"),
        ('id = "foot"', 'id = "gun"', "another unit has this id"),
        ("figures = 8", "figures = 8\nwounded = 9", "has 9 wounded but 8 figures"),
        ("diameter = 1.0", "diameter = 1.0\nsize = [1, 1]", "give either size"),
        ("at = [30, 12]\n", "", "has a facing but no place"),
        ("[[10, 30], [20, 31], [18, 42], [9, 40]]", "[[0, 0], [1, 1], [2, 2]]", "encloses no ground"),
        (
            "[[10, 30], [20, 31], [18, 42], [9, 40]]",
            str([[n / 10, n % 2] for n in range(501)]),
            "at most 500",
        ),
        (
            "[[10, 30], [20, 31], [18, 42], [9, 40]]",
            "[[250, 750], [500, 760], [450, 990]]",
            "outline: is off the",
        ),
        ("[2.25, 2]", "[120, 40]", "is larger than the 72 by 48 in table"),
        ("at = [0, -0.75]", "at = [30, 12]", "tags 1 > at: is 28.875 in beyond its stand"),
        ("height = 0.08", 'height = 0.08, mount = "flag"', "mount: a flag is at least 0.3 in high"),
        ("height = 0.08", 'height = 1.6, mount = "tab"', "mount: a flag is at least 0.3 in high"),
        ('id = "foot-a"', 'id = "gun"', 'stands "gun": another unit has this id'),
        ("height = 63", "height = 1.6", "cameras 1 > height: 1.6 in is too low"),
        ("[[terrain]]", "[terrain]", "double brackets"),
        ("[table]", "[[table]]", "single brackets"),
        ("height = 63", "hight = 63\nzoom = 2", "zoom: is not a known key. Use one of: height, lens."),
        ("height = 63", "facing = 90", "facing: belongs under another heading"),
        ('"retreat"', '"retraet"', 'Did you mean "retreat"?'),
        ('rules = "retreat"', 'rules = "retreat"\nhouse_rules = "other.toml"', "names another file"),
        ('rules = "retreat"\n', "", "loaded: is not a known key"),
    ],
)
def test_a_fault_names_its_cause(old, new, fault):
    assert any(fault in found for found in faults_in((old, new)))


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("format = 1", "format = 3").encode(), "from a newer Vedette"),
        (CLEAN.replace('"woods"', "“woods”").encode(), "line 21.*curly quote"),
        (CLEAN.replace('"woods"', "woods").encode(), "Put words in quotes"),
        (CLEAN.replace("size = 2.0", "size = 2,0").encode(), "decimals with a point"),
        (CLEAN.replace("size = 2.0", 'size = 2"').encode(), "plain numbers of inches"),
        (CLEAN.replace("[72, 48]", "[180cm, 120cm]").encode(), "plain numbers of inches"),
        (CLEAN.replace("tag = 0", "tag = 0\ntag = 1").encode(), "line 17.*given twice"),
        (rb'house_rules = "C:\Users\ours.toml"', "Use / between folders"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "not a text file"),
        (CLEAN.encode("cp1252", "replace"), "line 2: this is not UTF-8"),
        (b"#" * 2_000_001, "over 2 MB"),
        (b"a = " + b"[" * 5000, "too long|not valid"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_gets_its_likely_cure(saved, message):
    with pytest.raises(Refused, match=message):
        parse_setup(saved, "club.toml")


def test_a_long_list_of_faults_is_cut_short():
    faults = faults_in(("[options]", "".join(f"key{n} = 1\n" for n in range(99)) + "[options]"))
    assert len(faults) == 50 and faults[-1].endswith("There are more besides.")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Refused, match=r"gone\.toml can't be read"):
        load_setup(tmp_path / "gone.toml")


@pytest.mark.parametrize("game", catalogue.games())
def test_each_scenario_is_written_and_read_back_the_same(game):
    setup = load_setup(catalogue.rule_set(game).scenario)
    assert parse_setup(dump_setup(setup)) == setup


def test_a_house_rule_file_is_taken_into_the_set_up(tmp_path):
    rules = rules_of("retreat")
    name = next(iter(rules.shipped_charts))
    (tmp_path / "règles.toml").write_text(
        f'format = 1\nrules = "Retreat"\n[{name}]\ntitle = "Ours"\n', "utf-16"
    )
    (tmp_path / "club.toml").write_text('house_rules = "règles.toml"\n' + CLEAN, "utf-8")
    chart = getattr(charts_of(rules, load_setup(tmp_path / "club.toml").charts), name)
    assert (chart.title, chart.source) == ("Ours", "club")


HOUSE = 'format = 1\nrules = "retreat"\n[artillery]\narc = 30\n'


def with_house(folder, house, setup=CLEAN, named="ours.toml"):
    (folder / "ours.toml").write_bytes(house)
    (folder / "club.toml").write_text(f'house_rules = "{named}"\n{setup}', "utf-8")
    return load_setup(folder / "club.toml")


def test_values_written_in_place_are_laid_over_the_house_rule_files(tmp_path):
    setup = with_house(tmp_path, HOUSE.encode(), CLEAN + "[charts.artillery]\ncrew = 2")
    artillery = starting_state(setup).charts.artillery
    assert (artillery.arc, artillery.crew) == (30, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "must start with format = 2"),
        ("format = 1", "format = 3", "newer Vedette"),
        ("retreat", "boxer", 'is for "boxer", but the set-up is for "retreat"'),
        ("arc", "ark", '\n  artillery > ark: is not a known key. Did you mean "arc"'),
        ("[artillery]", "[options]", "belongs in a set-up file"),
        *(("30", number, "artillery > arc: should be") for number in ("nan", "inf", "-1", "true")),
    ],
)
def test_a_house_rule_files_fault_names_that_file(old, new, message, tmp_path):
    with pytest.raises(Refused, match=rf"(?s)ours\.toml.*{message}"):
        with_house(tmp_path, HOUSE.replace(old, new).encode())


def test_a_backslash_that_toml_took_for_an_escape_is_explained(tmp_path):
    with pytest.raises(Refused, match="Use / between folders"):
        with_house(tmp_path, HOUSE.encode(), named=r"rules\new.toml")


@pytest.mark.parametrize(
    ("key", "most"), [("cameras", 8), ("anchors", 100), ("terrain", 200), ("spares", 200), ("units", 2000)]
)
def test_each_list_is_read_up_to_its_limit_and_refused_past_it(key, most):
    def table(count):
        stand = {"diameter": 1}
        entries = {
            "cameras": lambda n: {"height": 60},
            "anchors": lambda n: {"tag": n, "size": 2, "at": [2, 2]},
            "terrain": lambda n: {"kind": "woods", "outline": [[0, 0], [1, 0], [0, 1]]},
            "spares": lambda n: stand | {"id": str(n)},
            "units": lambda n: {"id": str(n), "side": "us", "stands": [stand | {"id": str(n)}]},
        }
        return {"format": 1, "table": {"size": [72, 48]}, key: [entries[key](n) for n in range(count)]}

    assert len(getattr(check_setup(table(most)), key)) == most
    with pytest.raises(Faults, match=f"{key}: should have at most {most} items, not {most + 1}"):
        check_setup(table(most + 1))


def paths_in(data, path=()):
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths_in(child, (*path, key))


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.sampled_from(list(paths_in(parse_setup(CLEAN).model_dump(mode="json")))), ANYTHING)
def test_any_value_in_any_place_is_accepted_or_refused_cleanly(path, value):
    data = part = parse_setup(CLEAN).model_dump(mode="json")
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = value
    with contextlib.suppress(Refused):
        setup = check_setup(data)
        assert parse_setup(dump_setup(setup)).table == setup.table


@settings(max_examples=150)
@given(st.integers(0, len(CLEAN)), st.integers(0, 20), st.binary(max_size=6))
def test_damaged_bytes_are_accepted_or_refused_cleanly(start, length, junk):
    saved = CLEAN.encode()
    with contextlib.suppress(Refused):
        assert parse_setup(saved[:start] + junk + saved[start + length :]).format == 1


@pytest.mark.parametrize("game", catalogue.games())
@settings(max_examples=40)
@given(data=st.data())
def test_any_house_value_is_accepted_or_refused_cleanly(game, data):
    rules = rules_of(game)
    charts = part = copy.deepcopy(rules.shipped_charts)
    path = data.draw(st.sampled_from(list(paths_in(charts))))
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = data.draw(ANYTHING)
    with contextlib.suppress(Refused):
        setup = check_setup({"format": 1, "rules": game, "table": {"size": [72, 48]}, "charts": charts})
        assert starting_state(setup).table.size == (72, 48)


@given(st.integers(0, len(HOUSE)), st.integers(0, 12), st.binary(max_size=3))
def test_a_damaged_house_rule_file_is_accepted_or_refused_cleanly(start, length, junk):
    saved = HOUSE.encode()
    with contextlib.suppress(Refused):
        charts = house_charts(saved[:start] + junk + saved[start + length :], "ours.toml", "retreat")
        assert charts_of(rules_of("retreat"), charts).artillery.arc > 0
