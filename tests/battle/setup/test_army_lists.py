import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from battle.setup import parse_setup
from battle.setup.army_lists.reading import read_army
from rules.errors import Refused
from tests.battle.prepare.drafting import Umpire
from vedette.main import app

ROSTER = """<?xml version="1.0" encoding="UTF-8"?>
<roster xmlns="http://www.battlescribe.net/schema/rosterSchema"><forces><force><selections>
  <selection name="Battle size" type="upgrade" number="1"/>
  <selection name="Captain" customName="Éomund" type="model" number="1">
    <selections><selection name="Horse" type="upgrade" number="1"/></selections>
  </selection>
  <selection name="Spearmen" type="unit" number="1"><selections>
    <selection name="Leader" type="model" number="1"/>
    <selection name="With shields" type="upgrade" number="1">
      <selections><selection name="Spearman" type="model" number="11"/></selections>
    </selection>
  </selections></selection></selections>
  <forces><force><selections><selection name="Wizard" type="unit" number="1"/></selections></force></forces>
</force></forces></roster>""".encode()
CSV = 'name,figures\n"Guards, 1st",24\nJägers,12\n'


def zipped(content, name="list.ros", packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", packing) as archive:
        archive.writestr(zipfile.ZipInfo(name), content, packing)
    return file.getvalue()


def read(content):
    return read_army(content.encode() if isinstance(content, str) else content, "list")


def counts(content):
    return [(unit.name, unit.figures) for unit in read(content).units]


def test_no_break_spaces_are_spaces():
    assert counts("2nd Line, 6 x 40x20mm, 22 figures in all".replace(" ", "\xa0")) == [("2nd Line", 22)]


@pytest.mark.parametrize(
    ("sheet", "lacking"),
    [("Unit,Stands\nGuards,6", "Figures"), ("Figures,Stands,Base\n24,6,40x20mm", "Name")],
)
def test_stands_are_never_taken_for_figures_when_a_column_is_lacking(sheet, lacking):
    with pytest.raises(Refused, match=f'no column headed "{lacking}"'):
        read(sheet)


@pytest.mark.parametrize("content", [ROSTER, zipped(ROSTER)], ids=["ros", "rosz"])
def test_a_roster_gives_its_units_and_not_its_options(content):
    assert counts(content) == [("Éomund", 1), ("Spearmen", 12), ("Wizard", 1)]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.encode("utf-16"),
        "\ufeffMy army;;\r\n\r\nPoints;Unit name;No. of models\r\n"
        "150;Guards, 1st;24,0\r\n90;Jägers;12\r\n240;Total;36\r\n",
        "Unit\tBases\tFigures per base\nFirst brigade\nGuards, 1st\t6\t4\nJägers\t6\t2\n",
        "- Guards, 1st, 24 figures, 150 pts\nJägers, 3 stands of 4",
        '"Guards, 1st - 24 figures", 150 pts\nJägers (12 models)\nTotal: 36 figures',
        "Guards, 1st, 24\nJägers 12 figs\nTotal figures, 36\nGrand total, 36\nTotal points, 240",
        "French army\nGuards, 1st; 6 x 40x40mm; 24 figures in all\nJägers\t12\nTotal, 36",
    ],
)
def test_the_same_army_however_it_is_written(content):
    assert counts(content) == [("Guards, 1st", 24), ("Jägers", 12)]


@pytest.mark.parametrize(
    ("words", "stands", "millimetres"),
    [
        ("6 x 40x40mm", 6, (40, 40)),
        ("6 × 40 × 20 mm", 6, (40, 20)),
        ("6 bases of 4cm x 15mm", 6, (40, 15)),
        ("40x20mm", None, (40, 20)),
        ("5 x 25mm round", 5, (25,)),
        ("2 x 1in square", 2, (25.4, 25.4)),
        ('2x1½x¾"', 2, (38.1, 19.05)),
    ],
)
def test_a_line_gives_its_bases_and_the_figures_on_each(words, stands, millimetres):
    [unit] = read(f"1st Line, {words}, 4 figures").units
    assert (unit.name, unit.stands, unit.figures) == ("1st Line", stands, 4 * (stands or 1))
    assert [side * 25.4 for side in unit.base.size or [unit.base.diameter]] == pytest.approx(millimetres)


@pytest.mark.parametrize(
    ("line", "units"),
    [
        *(
            (line, [("Hussars", 12)])
            for line in (
                "Hussars 12",
                "Hussars:\u00a012",
                "Hussars - 12 (150 pts)",
                "Hussars (12), 150 points",
                "12 Hussars",
                "12x Hussars",
                "12 × Hussars [150pts]",
                "Hussars x12",
                "12x Hussars (12 models)",
                "3. Hussars 12 figures 150 pts",
                "12x Hussars, 4 x 50x50mm",
            )
        ),
        ("7th Hussars 12", [("7th Hussars", 12)]),
        ("Battery 2, 4", [("Battery 2", 4)]),
        ("7 Platoon, 30", [("7 Platoon", 30)]),
        ("2x Line, 24 figures", [("Line", 24)] * 2),
        ("Line x2, 6 stands of 4", [("Line", 24)] * 2),
        ("Waterloo 1815", []),
        ("Hussars 150", []),
        ("First brigade (90 pts)", []),
        ("Total 36", []),
    ],
)
def test_a_count_may_stand_beside_the_name(line, units):
    assert counts(f"{line}\nGuards, 24")[:-1] == units


def test_only_a_bare_number_is_noted_as_a_guess():
    [note] = read("Hussars 12\n10x Skirmishers").notes
    assert 'taken for figures in "Hussars 12".' in note


def test_what_is_left_out_is_named():
    assert '"Old Guard"' in read("Old Guard\nLine, 24").notes[0]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("A, 1\nB, 24, 150", 'line 2: "150" is one number too many'),
        ("10x Scouts, 80", "may count units or figures"),
        ("A, 20 x 25mm, 1 figure", "is unclear"),
        ("A, 6 x 40x40, 4 figures", "is unclear. Put mm, cm or in after the size"),
        ("A 3 stands of 2 figures\nB 6 x 40x40mm 4 figures", "has no units"),
        ("A, 6 x 40x40mm", "has no number of figures"),
        ("name,figures\nA,2.5", 'line 2: "2.5" is not a whole number'),
        ("name,figures\nA,1,200", "more cells than there are headings"),
        ("name,stands,figures\nA,6,4", "Figures per stand"),
        ("name,figures,figures\nA,6,4", "two columns"),
        ("name,figures\n,6", "line 2 > name"),
        ("A, 1\n" * 501, "over 500 units"),
        ("", "has no units"),
        ('{"roster": {}}', "is JSON"),
        (ROSTER[:-30], "not valid XML"),
        (ROSTER.replace(b'"11"', b'"-1"'), "where a number of models should be"),
        (b'<!DOCTYPE roster [<!ENTITY a "aa">]><roster>&a;</roster>', "document type"),
        (b"<roster>" + b"<a>" * 1000, "nested over 100 deep"),
        (b"<catalogue/>", "not a roster"),
        (zipped(b" " * 21_000_000), "unpacks to over 20 MB"),
        (zipped(ROSTER, packing=zipfile.ZIP_BZIP2), "unusual way"),
        (zipped(b"", "xl/workbook.xml"), "save it as CSV"),
        (zipped(ROSTER)[:-40], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "file",
)
def test_a_bad_list_is_refused_with_its_cause(content, fault):
    with pytest.raises(Refused, match=fault):
        read(content)


@given(
    st.sampled_from([ROSTER, zipped(ROSTER), CSV.encode(), b"A, 6 x 40x40mm, 4 figures"]),
    st.floats(0, 1),
    st.binary(max_size=3),
)
def test_damage_gives_units_or_a_clear_refusal(content, share, junk):
    start = int(share * len(content))
    with suppress(Refused):
        assert read(content[:start] + junk + content[start + len(junk) :]).units


@pytest.mark.parametrize("content", [ROSTER, zipped(ROSTER), CSV], ids=["ros", "rosz", "csv"])
def test_a_list_given_as_a_set_up_says_what_it_is(content):
    with pytest.raises(Refused, match="is an army list, not a set-up"):
        parse_setup(content)


def test_the_command_prints_names_and_figures(tmp_path):
    (path := tmp_path / "list.csv").write_text(CSV, encoding="utf-8")
    assert json.loads(CliRunner().invoke(app, ["army", str(path), "--json"]).stdout) == {
        "units": [{"name": "Guards, 1st", "figures": 24}, {"name": "Jägers", "figures": 12}]
    }


def test_a_list_joins_a_side_in_one_undo_with_the_basing_asked_for():
    umpire, units = Umpire(), read("Line, 2 x 2x2in, 4 figures\nLine, 10").units
    umpire.new()
    umpire.do("describe", seen_by="map")
    listed = [unit.model_dump() for unit in units]
    view = umpire.do("add-army", side="Red", units=listed, base={"size": ("3in", 1)}, figures=4)
    assert {unit.name: [(s.size, s.figures, s.ranks) for s in unit.stands] for unit in view.setup.units} == {
        "Line": [((2, 2), 4, 2)] * 2,
        "Line 2": [((3, 1), 4, 1), ((3, 1), 3, 1), ((3, 1), 3, 1)],
    }
    assert (view.faults, umpire.camera_report().misplaced) == ([], [])
    assert umpire.undo().setup.units == []


def test_a_list_can_take_the_place_of_one_sides_units():
    umpire = Umpire()
    before = umpire.new("club", scenario=True, starter="one-hour").setup.units
    listed = [{"name": "Guards", "figures": 12, "type": "foot"}]
    view = umpire.do("add-army", side="red", units=listed, base={"size": (4, 2)}, figures=12, replace=True)
    assert view.note == "Added 1 unit, with 12 figures, in place of 6 units."
    assert [unit.name for unit in view.setup.units if unit.side == "red"] == ["Guards"]
    assert view.setup.units[:-1] == [unit for unit in before if unit.side == "blue"]
