"""The guided set-up's photo, from the laptop or from a phone that has scanned its code."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException

from battle.prepare.preparation import Preparation
from battle.prepare.view import DraftView
from webui.access import TheOpenGames, laptop_only
from webui.routes.invitations import Link, link
from webui.routes.prepare import ThePreparation
from webui.seats import same_secret
from webui.transfers import TAKES_PHOTO, Upload

router = APIRouter(tags=["set-up"])
_LAPTOP = [Depends(laptop_only)]


async def _inviting(open_games: TheOpenGames, photo_token: Annotated[str, Header()] = "") -> Preparation:
    for preparation in open_games.preparations:
        if preparation.photo_token and same_secret(preparation.photo_token, photo_token):
            return preparation
    raise HTTPException(403, "That code is no longer good. Scan the one on the laptop again.")


@router.put("/draft/photo", dependencies=_LAPTOP, **TAKES_PHOTO)
def send_draft_photo(photo: Upload, preparation: ThePreparation) -> DraftView:
    return preparation.send_photo(photo)


@router.post("/draft/photo-link", dependencies=_LAPTOP)
def open_photo_link(preparation: ThePreparation, open_games: TheOpenGames) -> list[Link]:
    """Listens on the local network until the game starts. A phone with the link can send photos, and no more."""
    if not open_games.phone_listener.urls:
        open_games.phone_listener.open(0)
    preparation.photo_token = preparation.photo_token or secrets.token_urlsafe(16)
    return [link(f"{url}/photo#{preparation.photo_token}") for url in open_games.phone_listener.urls]


@router.delete("/draft/photo-link", dependencies=_LAPTOP, status_code=204)
def close_photo_link(preparation: ThePreparation, open_games: TheOpenGames) -> None:
    preparation.photo_token = None
    open_games.stop_unused_listener()


@router.put("/draft/phone-photo", **TAKES_PHOTO)
def send_phone_photo(preparation: Annotated[Preparation, Depends(_inviting)], photo: Upload) -> str | None:
    """Gives the reason, if the photo can't be measured."""
    return preparation.send_photo(photo).note
