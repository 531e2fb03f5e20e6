"""Measuring, off the record and on it."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import Field

from battle.disputes.card import inset_photo, verdict_card, verdict_photo
from battle.disputes.questions import Choice
from battle.disputes.verdict import QuestionKind, Verdict
from battle.live.wire import Slop
from battle.measuring import Measurement, Thing
from battle.saved.saved_game import SavedGame
from rules.charts import Strict
from rules.typed_lengths import LENGTH
from webui.access import Anyone, Player, UmpiresGame
from webui.transfers import TAKES_PHOTO, Upload

router = APIRouter(prefix="/games/{game}", tags=["disputes"])
Inches = Annotated[float, LENGTH]


class Between(Strict):
    """Each end is a unit's id, a stand's id or a point."""

    a: Thing
    b: Thing


class Parties(Strict):
    """Each is a unit's id, a stand's id or a point."""

    a: Thing
    b: Thing | None = Field(None, description="None to argue about the first one's move.")


class Dispute(Parties):
    question: QuestionKind = "range"
    choice: str | None = Field(
        None, max_length=400, description="A choice's key. Default: the shortest weapon range that reaches."
    )
    limit: Inches | None = Field(None, description="In place of a choice. For an arc, degrees to each side.")
    slop: Slop | None = Field(
        None, description="Inches that each end that is a point may be from what was meant."
    )


class Settlement(Strict):
    tape: Inches | None = None
    within: bool | None = None


class Objection(Strict):
    tape: Inches | None = None
    dragged: list[float] | None = Field(
        None, max_length=2, description="For each inset, the inches that its end moves inward."
    )
    checked: list[bool] | None = Field(
        None,
        max_length=2,
        description="With `dragged`: for each inset, that its end is now on the real edge.",
    )


@router.post("/measure")
def measure(who: Anyone, between: Between) -> Measurement:
    return who.served.battle.measure(who.seat, between.a, between.b)


@router.post("/disputes/choices")
def dispute_choices(who: Player, parties: Parties) -> list[Choice]:
    """What can be argued, with the limits that apply to these two."""
    battle = who.served.battle
    return battle.worded(battle.dispute_choices(who.seat, parties.a, parties.b))


@router.post("/disputes")
def dispute(who: Player, asked: Dispute) -> Verdict:
    """Measures for all to see, and enters the verdict in the journal."""
    battle = who.served.battle
    return battle.worded(
        battle.dispute(
            who.seat, asked.a, asked.b, asked.limit, asked.question, asked.choice, asked.slop or ()
        )
    )


@router.get("/disputes/{verdict}")
def fetch_verdict(who: Anyone, verdict: int) -> Verdict:
    battle = who.served.battle
    return battle.worded(battle.verdict(verdict))


@router.post("/disputes/{verdict}/settle")
def settle(served: UmpiresGame, verdict: int, settlement: Settlement) -> Verdict:
    """By a tape's reading, or by the umpire's ruling."""
    return served.battle.worded(served.battle.settle(verdict, tape=settlement.tape, within=settlement.within))


@router.post("/disputes/{verdict}/challenge")
def challenge_verdict(who: Player, verdict: int, objection: Objection) -> Verdict:
    """With a tape's reading, with its ends dragged, or with neither to leave it to the umpire."""
    battle = who.served.battle
    return battle.worded(
        battle.challenge_verdict(
            who.seat, verdict, tape=objection.tape, dragged=objection.dragged, checked=objection.checked or ()
        )
    )


@router.post("/disputes/{verdict}/close-up", **TAKES_PHOTO)
def send_close_up(who: Player, verdict: int, photo: Upload) -> Verdict:
    """Cuts the insets afresh from a photo, which is the whole body. It needs no anchor, only tags of placed stands."""
    battle = who.served.battle
    return battle.worded(battle.send_close_up(who.seat, verdict, photo))


@router.get("/disputes/{verdict}/card", response_class=Response)
def card(who: Anyone, verdict: int) -> Response:
    """The verdict with its frozen photo and insets, as a PNG."""
    with SavedGame(who.served.battle.path) as saved_game:
        png = verdict_card(saved_game, verdict)
    headers = {"Content-Disposition": f'inline; filename="verdict-{verdict}.png"'}
    return Response(png, media_type="image/png", headers=headers)


@router.get("/disputes/{verdict}/photo", response_class=Response)
def photo(who: Anyone, verdict: int) -> Response:
    """The frozen photo alone, with the measured line on it."""
    with SavedGame(who.served.battle.path) as saved_game:
        return Response(verdict_photo(saved_game, verdict), media_type="image/jpeg")


@router.get("/disputes/{verdict}/insets/{inset}", response_class=Response)
def inset(who: Anyone, verdict: int, inset: Annotated[int, Path(ge=0, le=1)]) -> Response:
    """One magnified end or corner, with nothing drawn on it."""
    with SavedGame(who.served.battle.path) as saved_game:
        return Response(inset_photo(saved_game, verdict, inset), media_type="image/jpeg")
