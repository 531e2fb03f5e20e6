"""A game action by action."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response

from battle.live import replay
from battle.saved.saved_game import SavedGame
from webui.access import Anyone

router = APIRouter(prefix="/games/{game}/replay", tags=["replay"])
EntryId = Annotated[int, Path(ge=1, le=2**31)]


@router.get("")
def replay_steps(who: Anyone) -> list[replay.ReplayStep]:
    with SavedGame(who.served.battle.path) as saved_game:
        return replay.steps(saved_game, who.seat, who.served.story)


@router.get("/{entry}")
def replay_frame(
    who: Anyone, entry: EntryId, scale: Annotated[float, Query(ge=1, le=400)] = 16
) -> replay.ReplayFrame:
    with SavedGame(who.served.battle.path) as saved_game:
        return replay.frame(saved_game, who.seat, entry, scale)


@router.get("/{entry}/picture", response_class=Response)
def replay_picture(who: Anyone, entry: EntryId) -> Response:
    with SavedGame(who.served.battle.path) as saved_game:
        # Whether an action has a picture must not tell of one that this seat never saw.
        seen = any(step.entry == entry for step in replay.steps(saved_game, who.seat, who.served.story))
        if not (seen and (jpeg := saved_game.picture(entry))):
            raise HTTPException(404, "That action has no picture.")
    return Response(jpeg, media_type="image/jpeg")
