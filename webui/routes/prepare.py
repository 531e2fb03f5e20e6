"""The guided set-up: the draft, its files, and starting its game."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Response

from battle.computer.temperaments import TemperamentName
from battle.prepare.house_rules import ChartView, chart_views, house_file
from battle.prepare.kept_parts import Beginning
from battle.prepare.own_charts import ChartFault, TypedCharts
from battle.prepare.preparation import AnyEdit, Preparation
from battle.prepare.view import DraftView, GameChoice, game_choices
from battle.saved.entries import Settings
from battle.setup import dump_setup
from battle.setup.rule_set_part import title_of
from rules.charts import Strict
from webui.access import TheOpenGames, laptop_only
from webui.routes.games import Opened
from webui.transfers import download


def _preparation(
    _: Annotated[None, Depends(laptop_only)],
    open_games: TheOpenGames,
    draft: Annotated[
        str, Query(description='"measure" is the one for a quick range, and a game has its id.')
    ] = "",
) -> Preparation:
    if draft not in ("", "measure"):
        return open_games.open(draft).draft
    wanted = open_games.measuring if draft == "measure" else open_games.preparation
    for other in open_games.preparations:
        if other is not wanted:
            other.draft_cameras.close()  # a camera serves one reader at a time
    return wanted


ThePreparation = Annotated[Preparation, Depends(_preparation)]
Upload = Annotated[bytes, Body(media_type="application/octet-stream")]
FileName = Annotated[str, Query(max_length=255, description="Used only in messages.")]

_TOML = "application/toml"

router = APIRouter(tags=["set-up"], dependencies=[Depends(laptop_only)])


class EditRequest(Strict):
    edit: AnyEdit
    revision: int | None = None  # if given, the edit is refused once the draft has moved on


class DraftStart(Strict):
    centimetres: bool = False
    computer: dict[str, TemperamentName] = {}  # the sides that the computer plays

    def settings(self) -> Settings:
        return Settings(units="cm" if self.centimetres else "in").quickened()


@router.get("/rule-sets")
def list_rule_sets() -> list[GameChoice]:
    return game_choices()


@router.get("/draft")
def read_draft(preparation: ThePreparation) -> DraftView | None:
    """The game being set up, or the last one that was."""
    return preparation.view()


@router.post("/draft")
def begin_draft(beginning: Beginning, preparation: ThePreparation) -> DraftView:
    return preparation.begin(beginning)


@router.get("/draft/last-game")
def read_last_game(preparation: ThePreparation) -> str | None:
    """The name of the last set-up that a game was started from."""
    last = preparation.last_played()
    return title_of(last.setup) if last else None


@router.post("/draft/last-game")
def begin_last_game_again(preparation: ThePreparation) -> DraftView:
    return preparation.begin_again()


@router.patch("/draft")
def edit_draft(change: EditRequest, preparation: ThePreparation) -> DraftView:
    return preparation.edit(change.edit, change.revision)


@router.post("/draft/undo")
def undo_draft(preparation: ThePreparation) -> DraftView:
    return preparation.undo()


@router.get("/draft/set-up.toml", response_class=Response)
def export_setup(preparation: ThePreparation) -> Response:
    """The draft as a set-up file. It names no camera."""
    return download(dump_setup(preparation.draft.exported()), "set-up.toml", _TOML)


@router.put("/draft/set-up.toml")
def import_setup(
    content: Upload, preparation: ThePreparation, name: FileName = "The set-up file"
) -> DraftView:
    return preparation.import_setup(content, name)


@router.get("/draft/charts")
def read_charts(preparation: ThePreparation) -> list[ChartView]:
    return chart_views(preparation.draft)


@router.post("/draft/charts/faults")
def check_charts(typed: TypedCharts, preparation: ThePreparation) -> list[ChartFault]:
    """What would be wrong with a club's own game if it had these charts. Nothing is changed."""
    return typed.faults(preparation.draft)


@router.get("/draft/house-rules.toml", response_class=Response)
def export_house_rules(preparation: ThePreparation, whole: bool = False) -> Response:
    """The club's own charts or, with `whole`, every chart."""
    return download(house_file(preparation.draft, whole), "house-rules.toml", _TOML)


@router.put("/draft/house-rules.toml")
def import_house_rules(
    content: Upload, preparation: ThePreparation, name: FileName = "The house-rule file"
) -> DraftView:
    return preparation.import_house_rules(content, name)


@router.post("/draft/start")
def start_draft(start: DraftStart, preparation: ThePreparation, open_games: TheOpenGames) -> Opened:
    served = preparation.start(
        lambda setup, sources, photo: open_games.create(
            setup, sources, photo, start.settings(), preparation.draft.corners
        )
    )
    preparation.photo_token = None
    open_games.stop_unused_listener()
    open_games.stop_forecast()
    if served.battle.setup.rules:
        served.battle.hand_to_computer(start.computer)
    return Opened(id=served.id)
