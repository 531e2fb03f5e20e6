"""A draft as the umpire's page sees it. It holds no camera's password."""

from pydantic import BaseModel

from battle.overlay.palette import side_colours, terrain_colour
from battle.prepare.cautions import cautions
from battle.prepare.draft import Draft
from battle.prepare.forms import Form, form_of
from battle.prepare.table_edits import Layout, layout_of
from battle.setup import Setup
from battle.setup.doubts import doubted_sizes
from battle.setup.model import SeenBy, TapeCheck
from battle.setup.rule_set_part import title_of
from rules import catalogue
from rules.ruleset import Unit, Vocabulary
from vision.sources import open_source


class GameChoice(BaseModel):
    key: str
    title: str
    credit: str
    scenario: bool
    own_charts: bool  # a club's file replaces the game whole


class DraftView(BaseModel):
    id: str
    revision: int
    note: str | None = None  # about the change just made
    can_undo: bool
    started: bool
    changed: bool  # a running game's draft has changes that the game has not been given
    amendable: bool  # its units and charts may change in play
    title: str
    game: str
    own_charts: bool
    has_charts: bool
    has_reference: bool
    setup: Setup
    layout: Layout
    seen_by: SeenBy
    cameras: list[str]
    photo: bool
    photo_name: str
    unbound: list[str]
    followers: list[str]  # stands that the camera places from their unit's label
    tape: TapeCheck
    vocabulary: Vocabulary
    side_colours: dict[str, str]  # for every side, in order
    terrain_colours: dict[str, str]
    options: list[Form]
    unit_keys: list[Form]
    faults: list[str]  # these stop the game from starting
    cautions: list[str]
    doubted_sizes: list[str]


def game_choices() -> list[GameChoice]:
    games = sorted(map(catalogue.rule_set, catalogue.games()), key=lambda game: (game.own_charts, game.title))
    return [
        GameChoice(
            key=game.key,
            title=game.title,
            credit=game.credit,
            scenario=game.scenario.is_file(),
            own_charts=game.own_charts,
        )
        for game in games
    ]


def view_of(draft: Draft, can_undo: bool, note: str | None) -> DraftView:
    rules, words = draft.rules, draft.vocabulary()
    return DraftView(
        id=draft.id,
        revision=draft.revision,
        note=note,
        can_undo=can_undo,
        started=draft.started,
        changed=draft.in_play not in (None, draft.setup),
        amendable=rules.amend is not None,
        title=title_of(draft.setup),
        game=rules.title,
        own_charts=rules.own_charts,
        has_charts=bool(rules.shipped_charts) or rules.own_charts,
        has_reference=rules.reference is not None,
        setup=draft.setup,
        layout=layout_of(draft),
        seen_by=draft.seen_by,
        cameras=[open_source(source).name for source in draft.sources],
        photo=draft.photo,
        photo_name=draft.photo_name,
        unbound=draft.unbound,
        followers=sorted(draft.followers()),
        tape=draft.tape,
        vocabulary=words,
        side_colours=side_colours(draft.sides()),
        terrain_colours={kind: terrain_colour(kind) for kind in words.terrain},
        options=form_of(rules.options),
        unit_keys=form_of(rules.unit, leave_out=frozenset(Unit.model_fields)),
        faults=draft.faults(),
        cautions=cautions(draft),
        doubted_sizes=doubted_sizes(draft.setup),
    )
