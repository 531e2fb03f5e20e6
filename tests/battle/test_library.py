import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battle import library
from battle.library import KeptTable, read_stored, write_stored
from rules.errors import Refused
from tests.battle.prepare.drafting import Umpire

FORMAT_1 = Path(__file__).parent / "library-format-1"


@pytest.fixture
def umpire():
    return Umpire()


def use(umpire, name):
    kept = next(kept for kept in library.labels() if kept.name == name)
    return umpire.do("use-kept", shelf=kept.shelf, key=kept.key)


def test_files_of_format_1_still_open(umpire, data_folder):
    shutil.copytree(FORMAT_1, data_folder)
    view = umpire.view()
    assert (view.setup.name, view.cameras, view.tape.reading) == ("Krasnoï", ["Club webcam"], 24)
    umpire.new("retreat")
    for name in ("Ney's rearguard", "Church hall", "Tuesdays"):
        use(umpire, name)
    setup = umpire.draft.checked()
    assert [(unit.name, unit.stands[0].tags[0].id) for unit in setup.units] == [("Officer", 40)]
    assert (setup.table.size, [piece.height for piece in setup.terrain]) == ((60, 40), [1.5])
    assert (setup.options, setup.charts["artillery"]["arc"]) == ({"fog_range": 18}, 60)


@pytest.mark.parametrize("name", ["../../up", "CON", "=1+1", "<b>Гвардия</b>", "a/b\\c:*?"])
def test_any_name_stays_text(umpire, data_folder, name):
    umpire.new()
    umpire.keep("tables", name.swapcase())
    umpire.keep("tables", name)
    [kept] = library.labels()
    assert kept.name == name
    assert list((data_folder / "tables").iterdir()) == [data_folder / "tables" / f"{kept.key}.json"]
    with pytest.raises(Refused, match="no longer kept"):
        library.forget("armies", f"../tables/{kept.key}")
    library.forget("tables", kept.key)
    assert library.labels() == []


@pytest.mark.parametrize(
    ("content", "problem"),
    [(b'{"format": 3}', "newer Vedette"), (b"[]", "damaged"), (b"\xff\x00", "damaged")],
)
def test_a_file_that_cannot_be_read_is_reported_and_never_written_over(umpire, data_folder, content, problem):
    umpire.new()
    for name in ("Bad", "Good"):
        umpire.keep("tables", name)
    path = data_folder / "tables" / f"{library.labels()[0].key}.json"
    path.write_bytes(content)
    assert sorted(problem in kept.problem for kept in library.labels()) == [False, True]
    with pytest.raises(Refused, match=problem):
        umpire.keep("tables", "Bad")
    assert path.read_bytes() == content


def test_an_army_keeps_its_tags_and_new_stands_avoid_them(umpire):
    umpire.new("retreat")
    tags = umpire.tags(umpire.add("french", "infantry"))
    umpire.keep("armies", "Line", "french")
    umpire.new("retreat")
    assert not set(tags) & set(umpire.tags(umpire.add("russian", "infantry")))
    view = use(umpire, "Line")
    assert (view.note, view.faults) == (None, [])
    assert [umpire.tags(unit.id) for unit in view.setup.units if unit.side == "french"] == [tags]


def test_in_a_clash_the_kept_army_wins(umpire):
    umpire.new()
    unit = umpire.add("Us")
    umpire.keep("armies", "Ours", "Us")
    umpire.do("change-unit", unit=unit, values={"side": "Them"})
    view = use(umpire, "Ours")
    assert "new tags to print" in view.note
    assert {each.side: umpire.tags(each.id) for each in view.setup.units} == {"Us": [40], "Them": [41]}


def test_an_army_serves_only_its_own_game_and_a_table_serves_any(umpire):
    umpire.new("civil-war", scenario=True)
    umpire.keep("armies", "Reds", "red")
    umpire.keep("tables", "River")
    umpire.new("retreat")
    with pytest.raises(Refused, match="another game"):
        use(umpire, "Reds")
    view = use(umpire, "River")
    assert "railway" in view.note and view.setup.terrain and view.faults == []


TABLE = next(FORMAT_1.glob("tables/*"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_reads_the_same(tmp_path, encoding):
    text = TABLE.read_text("utf-8").replace("tag36h11", "Tag36H11 ")
    (tmp_path / "t.json").write_text(text, encoding, newline="\r\n")
    assert read_stored(tmp_path / "t.json", KeptTable) == read_stored(TABLE, KeptTable)


@pytest.mark.parametrize(
    ("new", "place"), [("true", "terrain 1 > height: should be a number"), ("1,5", r"Line \d+ is not valid")]
)
def test_a_slip_in_a_file_is_placed(tmp_path, new, place):
    text = TABLE.read_text("utf-8").replace('"height": 1.5', f'"height": {new}')
    (tmp_path / "t.json").write_text(text, "utf-8")
    with pytest.raises(Refused, match=place):
        read_stored(tmp_path / "t.json", KeptTable)


def test_the_largest_table_can_be_read_back(tmp_path):
    table = read_stored(TABLE, KeptTable)
    table.terrain = [table.terrain[0].model_copy(update={"outline": [(10.25, 20.25)] * 500})] * 200
    write_stored(tmp_path / "t.json", table)
    assert read_stored(tmp_path / "t.json", KeptTable).terrain == table.terrain


@given(st.sampled_from(list(library.SHELVES)), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
def test_damage_gives_an_item_or_a_clear_refusal(tmp_path_factory, shelf, share, length, junk):
    saved, path = (
        next(FORMAT_1.glob(f"{shelf}/*")).read_bytes(),
        tmp_path_factory.getbasetemp() / "fuzzed.json",
    )
    start = int(share * len(saved))
    path.write_bytes(saved[:start] + junk + saved[start + length :])
    with suppress(Refused):
        assert read_stored(path, library.SHELVES[shelf]).describe()
