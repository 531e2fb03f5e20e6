"""Changing a running game's units, terrain and rules. The edits themselves go to `/draft?draft=GAME`."""

from fastapi import APIRouter, Depends

from webui.access import UmpiresGame, laptop_only

router = APIRouter(prefix="/games/{game}/changes", tags=["set-up"], dependencies=[Depends(laptop_only)])


@router.post("", status_code=204)
def make_changes(served: UmpiresGame) -> None:
    """Gives the game its draft's changes, as one action."""
    served.draft.make_changes()


@router.delete("", status_code=204)
def discard_changes(served: UmpiresGame) -> None:
    served.draft.discard()
