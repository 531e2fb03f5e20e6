"""Where a draft's parts come from, and where they are kept: scenarios, files and the club's library."""

from typing import Literal

from battle import library
from battle.library import Army, HouseRules, KeptTable, Shelf
from battle.prepare.draft import Draft, Edit, Seen
from battle.prepare.forces import enlist
from battle.prepare.ground import Layout, LayTable, layout_of, resize
from battle.prepare.house import adopt_charts, adopt_options
from battle.prepare.tags import renumber_clashes
from battle.setup import Setup, load_setup
from battle.setup.faults import suggestion
from battle.setup.model import Id, TableEntry
from battle.setup.ruling import rules_of
from rules import catalogue
from rules.charts import Strict
from rules.errors import Refused

USUAL_LAYOUT = Layout(table=TableEntry(size=(72, 48)))


class Beginning(Strict):
    rules: Id | None = None  # None only measures
    scenario: bool = False
    layout: Layout | None = None  # from the planner

    def draft(self) -> Draft:
        if self.rules is not None and self.rules not in catalogue.games():
            raise Refused(f'"{self.rules}" is not a game. {suggestion(self.rules, catalogue.games())}')
        rules = rules_of(self.rules)
        if self.scenario and not rules.scenario.is_file():
            raise Refused(f"{rules.title} has no scenario. Start with an empty table.")
        empty = Setup(format=1, rules=self.rules, table=USUAL_LAYOUT.table)
        draft = draft_of(load_setup(rules.scenario) if self.scenario else empty)
        draft.seen_by = "cameras"
        # A scenario's anchors have fixed places. The standard cards need no measuring.
        draft.amend(anchors=[], name=draft.setup.name or rules.title)
        LayTable(do="lay-table", layout=self.layout or layout_of(draft)).apply(draft, Seen())
        return draft


def draft_of(setup: Setup) -> Draft:
    draft = Draft(setup=setup, seen_by="cameras" if setup.anchors else "map")
    if sizes := [tag.size for stand in setup.stands for tag in stand.tags]:
        draft.tag_size = max(sorted(set(sizes)), key=sizes.count)
    return draft


class Keeping(Strict):
    shelf: Shelf
    name: Id
    side: Id | None = None  # whose army

    def keep(self, draft: Draft) -> None:
        setup = draft.bound()
        if self.shelf == "tables":
            library.keep(
                KeptTable(name=self.name, table=setup.table, anchors=setup.anchors, terrain=setup.terrain)
            )
        elif self.shelf == "house-rules":
            library.keep(
                HouseRules(name=self.name, rules=setup.rules, options=setup.options, charts=setup.charts)
            )
        elif units := [unit for unit in setup.units if unit.side == self.side]:
            library.keep(
                Army(name=self.name, rules=setup.rules, tag_family=setup.table.tag_family, units=units)
            )
        else:
            raise Refused("That side has no units to keep. Add some first.")


class UseKept(Edit):
    """Take a table, house rules or an army from the library. An army replaces its side's units."""

    do: Literal["use-kept"]
    shelf: Shelf
    key: Id

    def apply(self, draft: Draft, seen: Seen) -> str | None:
        item = library.fetch(self.shelf, self.key)
        if isinstance(item, KeptTable):
            return _lay(draft, item)
        if item.rules != draft.setup.rules:
            raise Refused(f"{item.name} was kept for another game, so it can't be used in this one.")
        if isinstance(item, Army):
            return _muster(draft, item)
        adopt_options(draft, item.options)
        return adopt_charts(draft, item.charts)


def _lay(draft: Draft, kept: KeptTable) -> str | None:
    kinds = draft.vocabulary().terrain
    resize(draft, kept.table)
    draft.amend(anchors=kept.anchors, terrain=[piece for piece in kept.terrain if piece.kind in kinds])
    foreign = sorted({piece.kind for piece in kept.terrain} - kinds.keys())
    notes = [
        foreign and f"Left out terrain that this game lacks: {', '.join(foreign)}.",
        renumber_clashes(draft),
    ]
    return " ".join(note for note in notes if note) or None


def _muster(draft: Draft, army: Army) -> str | None:
    if army.tag_family != draft.setup.table.tag_family:
        raise Refused(f"{army.name} carries {army.tag_family} tags. Choose that family under Table first.")
    words, sides = draft.vocabulary(), {unit.side for unit in army.units}
    lacking = {unit.type for unit in army.units if words.types} - words.types.keys()
    if lacking := lacking | (sides - words.sides.keys() if words.sides else set()):
        raise Refused(f"These rules have no {', '.join(sorted(lacking))}. Load that army's own rules first.")
    draft.amend(units=[unit for unit in draft.setup.units if unit.side not in sides])
    others = draft.setup
    for unit in army.units:
        enlist(draft, unit)
    # The army's tags are on its figures already, so in a clash it is the others that change.
    mustered = draft.setup.units[len(others.units) :]
    draft.amend(units=[*mustered, *others.units])
    return renumber_clashes(draft)
