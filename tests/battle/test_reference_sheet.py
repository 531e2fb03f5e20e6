import pypdfium2
import pytest

from battle.prepare.starters import starter_choices, starter_setup
from battle.reference_sheet import reference_sheet
from battle.setup import check_setup, load_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue
from rules.club.chart_parts import Listing
from rules.errors import Refused


def pages(setup, **options):
    document = pypdfium2.PdfDocument(reference_sheet(setup, **options))
    return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def measuring(**charts):
    return check_setup({"format": 2, "name": "Ours", "table": {"size": [72, 48]}, "charts": charts})


@pytest.mark.parametrize("key", [starter.key for starter in starter_choices()])
def test_a_starters_sheet_names_every_entry_on_two_pages_at_most(key):
    setup = starter_setup(key)
    found = pages(setup, paper="letter")
    text = "".join("".join(found).casefold().split())
    charts = [chart for name, chart in starting_state(setup).charts if isinstance(chart, Listing)]
    names = ["".join(chart.name_of(entry).casefold().split()) for chart in charts for entry in chart.entries]
    assert len(found) <= 2
    assert [name for name in names if name not in text] == []
    assert "⟦" not in text


def test_a_clubs_numbers_are_in_its_units_and_its_words_stay_words():
    bow = {"name": "<b>Лук & bow", "bands": [{"to": "30 cm", "hit": 5}], "per": 2}
    (text,) = pages(measuring(weapons={"bow": bow}), units="cm")
    assert "<b>Лук & bow 30 cm on 5+; 1 die per 2 figures" in text


def test_a_sheet_bears_its_games_name_and_tells_only_what_is_so():
    (text,) = pages(measuring(game={"name": "Dry Gulch"}, sight={"by_height": True}))
    assert text.startswith("Dry Gulch")
    assert "blocked by hill, building, wall" in text
    (ancients,) = pages(starter_setup("ancients"))
    assert "To hit" not in ancients
    assert "Use the first line that fits." in ancients


def test_the_largest_of_games_runs_on_and_loses_nothing():
    values = {f"value{'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}": n for n in range(100)}
    found = pages(measuring(troops={f"kind-{n}": {"move": 6, "values": values} for n in range(14)}))
    assert len(found) > 1
    assert " ".join(found).count("valuejj") == 14


def test_a_published_game_has_none():
    with pytest.raises(Refused, match="published game"):
        reference_sheet(load_setup(catalogue.rule_set("retreat").scenario))
