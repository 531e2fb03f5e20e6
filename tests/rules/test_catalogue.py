import re

import pytest

from rules import catalogue


@pytest.mark.parametrize("game", catalogue.games())
def test_a_rule_set_imports_no_other(game):
    own = catalogue.rule_set(game).folder
    folders = {catalogue.rule_set(each).folder.name for each in catalogue.games()}
    source = "\n".join(path.read_text(encoding="utf-8") for path in own.rglob("*.py"))
    assert folders.intersection(re.findall(r"(?:from|import) rules(?:\.| import )(\w+)", source)) == {
        own.name
    }
