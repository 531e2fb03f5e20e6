import shutil
from pathlib import Path

import pytest

from battle import library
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
    [(b'{"format": 2}', "newer Vedette"), (b"[]", "damaged"), (b"\xff\x00", "damaged")],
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
