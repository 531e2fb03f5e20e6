"""Where a draft's parts come from, and where they are kept: scenarios, files and the club's library."""

from typing import Literal

from battle import library
from battle.library import Army, HouseRules, KeptTable, Shelf
from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.forces import enlist
from battle.prepare.house_rules import add_charts, adopt_options
from battle.prepare.labels import UseLabels, draw_followers
from battle.prepare.starters import starter_setup
from battle.prepare.table_edits import Layout, LayTable, layout_of, resize
from battle.prepare.tags import fill_holders, renumber_clashes
from battle.setup import Setup, load_setup
from battle.setup.faults import suggestion
from battle.setup.model import FORMAT, Id, TableEntry, TapeCheck
from battle.setup.rule_set_part import rules_of
from rules import catalogue
from rules.charts import Strict
from rules.errors import Refused
from rules.words import count

USUAL_LAYOUT = Layout(table=TableEntry(size=(72, 48)), tag_size=0.6)


class Beginning(Strict):
    rules: Id | None = None  # None only measures
    scenario: bool = False
    starter: Id | None = None  # in place of the rule set's own scenario
    layout: Layout | None = None  # from the planner

    def draft(self) -> Draft:
        if self.rules is not None and self.rules not in catalogue.games():
            raise Refused(f'"{self.rules}" is not a game. {suggestion(self.rules, catalogue.games())}')
        rules = rules_of(self.rules)
        if self.scenario and not rules.scenario.is_file():
            raise Refused(f"{rules.title} has no scenario. Start with an empty table.")
        empty = Setup(format=FORMAT, rules=self.rules, table=USUAL_LAYOUT.table)
        start = (
            starter_setup(self.starter)
            if self.starter
            else load_setup(rules.scenario)
            if self.scenario
            else empty
        )
        draft = draft_of(start)
        draft.seen_by = "cameras"
        if not (self.rules and rules.own_charts):  # a club's goes by whatever game is loaded into it
            draft.amend(name=draft.setup.name or rules.title)
        # A scenario's anchors have fixed places. The standard cards need no measuring.
        draft.amend(anchors=[])
        usual = layout_of(draft).model_copy(update={"tag_size": USUAL_LAYOUT.tag_size})
        LayTable(do="lay-table", layout=self.layout or usual).apply(draft, InView())
        UseLabels(do="use-labels").apply(draft, InView())
        return draft


def draft_of(setup: Setup) -> Draft:
    seen_by = setup.seen_by or ("cameras" if setup.anchors else "map")
    draft = Draft(setup=setup, seen_by=seen_by, tape=setup.tape_check)
    draft.amend(seen_by=None, tape_check=TapeCheck())
    if seen_by != "map" and not setup.anchors:
        draft.amend(anchors=layout_of(draft).anchors())
        renumber_clashes(draft)
    fill_holders(draft)
    draw_followers(draft)
    if sizes := [tag.size for stand in draft.setup.stands for tag in stand.tags]:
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


class UseKept(DraftEdit):
    """Take a table, house rules or an army from the library. An army replaces a side's units."""

    do: Literal["use-kept"]
    shelf: Shelf
    key: Id
    side: Id | None = None  # that takes the army, if not the side that it was kept from

    def apply(self, draft: Draft, seen: InView) -> str | None:
        item = library.fetch(self.shelf, self.key)
        if isinstance(item, KeptTable):
            return _lay(draft, item)
        if item.rules != draft.setup.rules:
            raise Refused(f"{item.name} was kept for another game, so it can't be used in this one.")
        if isinstance(item, Army):
            return _muster(draft, item, self.side)
        adopt_options(draft, draft.setup.options | item.options)
        return add_charts(draft, item.charts)


def _lay(draft: Draft, kept: KeptTable) -> str | None:
    kinds = draft.vocabulary().terrain
    replaced = len(draft.setup.terrain)
    resize(draft, kept.table)
    draft.amend(anchors=kept.anchors, terrain=[piece for piece in kept.terrain if piece.kind in kinds])
    foreign = sorted({piece.kind for piece in kept.terrain} - kinds.keys())
    notes = [
        replaced
        and f"{kept.name} takes the place of {count(replaced, 'terrain piece')}, which Undo brings back.",
        foreign and f"Left out terrain that this game lacks: {', '.join(foreign)}.",
        renumber_clashes(draft),
    ]
    return " ".join(note for note in notes if note) or None


def _muster(draft: Draft, army: Army, side: str | None) -> str | None:
    if army.tag_family != draft.setup.table.tag_family:
        raise Refused(f"{army.name} carries {army.tag_family} tags. Choose that family under Table first.")
    units = [unit.model_copy(update={"side": side or unit.side}) for unit in army.units]
    words, sides, faults = draft.vocabulary(), {unit.side for unit in units}, draft.faults()
    lacking = {unit.type for unit in army.units if words.types} - words.types.keys()
    if lacking := lacking | (sides - words.sides.keys() if words.sides else set()):
        raise Refused(f"These rules have no {', '.join(sorted(lacking))}. Load that army's own rules first.")
    replaced = sum(unit.side in sides for unit in draft.setup.units)
    draft.amend(units=[unit for unit in draft.setup.units if unit.side not in sides])
    others = draft.setup
    for unit in units:
        enlist(draft, unit)
    fill_holders(draft)
    # The army's tags are on its figures already, so in a clash it is the others that change.
    mustered = draft.setup.units[len(others.units) :]
    draft.amend(units=[*mustered, *others.units])
    notes = [
        replaced and f"{army.name} takes the place of {count(replaced, 'unit')}, which Undo brings back.",
        renumber_clashes(draft),
    ]
    if units != army.units and (fault := next((each for each in draft.faults() if each not in faults), None)):
        raise Refused(f"{army.name} was kept for another side, and can't fight for this one. {fault}")
    return " ".join(note for note in notes if note) or None
