"""The starter games, and quick-reference sheets."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel

from battle.prepare.starters import StarterChoice, starter_choices, starter_setup
from battle.setup import Setup
from rules.lengths import Units
from webui.access import Anyone, TheOpenGames, laptop_only
from webui.routes.games import Opened
from webui.routes.prepare import DraftStart, ThePreparation
from webui.transfers import download

router = APIRouter(tags=["set-up"])
_LAPTOP = [Depends(laptop_only)]


class SheetOrder(BaseModel):
    paper: Literal["a4", "letter"] = "a4"
    units: Units = "in"

    def of(self, setup: Setup) -> Response:
        from battle.reference_sheet import reference_sheet  # slow to import

        pdf = reference_sheet(setup, self.paper, self.units)
        return download(pdf, "quick-reference.pdf", "application/pdf")


Ordered = Annotated[SheetOrder, Depends()]


@router.get("/starters", dependencies=_LAPTOP)
def list_starters() -> list[StarterChoice]:
    return starter_choices()


@router.post("/starters/{key}", dependencies=_LAPTOP)
def play_starter(key: str, start: DraftStart, open_games: TheOpenGames) -> Opened:
    """Opens it on the drawn map, and leaves the draft alone."""
    served = open_games.create(starter_setup(key), settings=start.settings())
    served.battle.hand_to_computer(start.computer)
    return Opened(id=served.id)


@router.get("/starters/{key}/reference.pdf", dependencies=_LAPTOP, response_class=Response)
def starter_reference(key: str, order: Ordered) -> Response:
    return order.of(starter_setup(key))


@router.get("/draft/reference.pdf", dependencies=_LAPTOP, response_class=Response)
def draft_reference(preparation: ThePreparation, order: Ordered) -> Response:
    return order.of(preparation.draft.setup)


@router.get("/games/{game}/reference.pdf", response_class=Response)
def game_reference(who: Anyone, order: Ordered) -> Response:
    """Of the charts that are now in force."""
    return order.of(who.served.battle.setup)
