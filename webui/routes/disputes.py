"""Measuring, off the record and on it."""

from fastapi import APIRouter, Response
from pydantic import Field

from battle.disputes.card import verdict_card, verdict_photo
from battle.disputes.verdict import Verdict
from battle.measuring import Measurement, Thing
from battle.saved.saved_game import SavedGame
from rules.charts import Strict
from rules.lengths import shown
from webui.access import Anyone, Player, UmpiresGame

router = APIRouter(prefix="/games/{game}", tags=["disputes"])


class Between(Strict):
    """Each end is a unit's id, a stand's id or a point."""

    a: Thing
    b: Thing


class Dispute(Between):
    limit: float | None = Field(
        None, description="Default: the first unit's range limit nearest the reading."
    )


class Settlement(Strict):
    tape: float | None = None
    within: bool | None = None


@router.post("/measure")
def measure(who: Anyone, between: Between) -> Measurement:
    return who.served.battle.measure(who.seat, between.a, between.b)


@router.post("/disputes")
def dispute(who: Player, asked: Dispute) -> Verdict:
    """Measures for all to see, and enters the verdict in the journal."""
    return shown(who.served.battle.dispute(who.seat, asked.a, asked.b, asked.limit))


@router.post("/disputes/{verdict}/settle")
def settle(served: UmpiresGame, verdict: int, settlement: Settlement) -> Verdict:
    """By a tape's reading, or by the umpire's ruling."""
    return shown(served.battle.settle(verdict, tape=settlement.tape, within=settlement.within))


@router.get("/disputes/{verdict}/card", response_class=Response)
def card(who: Anyone, verdict: int) -> Response:
    """The verdict with its frozen photo, as a PNG."""
    with SavedGame(who.served.battle.path) as saved_game:
        png = verdict_card(saved_game, verdict)
    headers = {"Content-Disposition": f'inline; filename="verdict-{verdict}.png"'}
    return Response(png, media_type="image/png", headers=headers)


@router.get("/disputes/{verdict}/photo", response_class=Response)
def photo(who: Anyone, verdict: int) -> Response:
    """The frozen photo alone, with the measured line on it."""
    with SavedGame(who.served.battle.path) as saved_game:
        return Response(verdict_photo(saved_game, verdict), media_type="image/jpeg")
