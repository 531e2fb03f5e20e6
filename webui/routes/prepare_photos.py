"""The guided set-up's photo, from the laptop or from a phone that has scanned its code."""

import secrets
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Header, HTTPException, Request

from battle.prepare.view import DraftView
from vision.sources.limits import PHOTO_BYTES
from webui.access import TheHall, laptop_only
from webui.routes.invitations import Link
from webui.routes.prepare import ThePreparation

router = APIRouter(tags=["set-up"])
_LAPTOP = [Depends(laptop_only)]
_RAW_BODY = {
    "requestBody": {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}
}


async def _body(request: Request) -> bytes:
    """As a dependency, a large body is read only once its sender has been let in."""
    return await request.body()


async def _has_token(preparation: ThePreparation, photo_token: Annotated[str, Header()] = "") -> None:
    token = preparation.photo_token
    if not token or not secrets.compare_digest(token.encode(), photo_token.encode(errors="replace")):
        raise HTTPException(403, "That code is no longer good. Scan the one on the laptop again.")


Photo = Annotated[bytes, Depends(_body)]


@router.put("/draft/photo", dependencies=_LAPTOP, max_body_size=PHOTO_BYTES, openapi_extra=_RAW_BODY)
def send_draft_photo(photo: Photo, preparation: ThePreparation) -> DraftView:
    return preparation.send_photo(photo)


@router.post("/draft/photo-link", dependencies=_LAPTOP)
def open_photo_link(preparation: ThePreparation, hall: TheHall) -> list[Link]:
    """Listens on the local network until the game starts. A phone with the link can send photos, and no more."""
    if not hall.door.urls:
        hall.door.open(0)
    preparation.photo_token = preparation.photo_token or secrets.token_urlsafe(16)
    addresses = [f"{url}/photo#{preparation.photo_token}" for url in hall.door.urls]
    return [
        Link(url=url, qr=segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True)) for url in addresses
    ]


@router.delete("/draft/photo-link", dependencies=_LAPTOP, status_code=204)
def close_photo_link(preparation: ThePreparation, hall: TheHall) -> None:
    preparation.photo_token = None
    hall.shut_unused_door()


@router.put(
    "/draft/phone-photo",
    dependencies=[Depends(_has_token)],
    max_body_size=PHOTO_BYTES,
    openapi_extra=_RAW_BODY,
)
def send_phone_photo(photo: Photo, preparation: ThePreparation) -> str | None:
    """Gives the reason, if the photo can't be measured."""
    return preparation.send_photo(photo).note
