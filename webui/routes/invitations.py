"""Letting phones and TVs in, and turning them out."""

from typing import Annotated

import segno
from fastapi import APIRouter, Depends, HTTPException, Path, Response
from pydantic import BaseModel, Field

from rules.charts import Strict
from webui.access import TheHall, UmpiresRoom, cookie_name, laptop_only
from webui.room import Room

router = APIRouter(tags=["seats"])
_INVITATIONS, _LAPTOP = "/games/{game}/invitations", [Depends(laptop_only)]
COOKIE_SECONDS = 90 * 24 * 3600


class Link(BaseModel):
    url: str
    qr: str = Field(description="The QR code, as a data address.")


def link(url: str) -> Link:
    return Link(url=url, qr=segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True))


class Invitation(BaseModel):
    seat: str
    name: str
    links: list[Link] = Field(description="One for each of the laptop's networks, the likeliest first.")


class Token(Strict):
    token: str = Field(max_length=100)


class Joined(BaseModel):
    game: str
    seat: str


def _invitations(room: Room, urls: list[str]) -> list[Invitation]:
    def links(seat: str) -> list[Link]:
        # After the hash, a token stays out of requests and their logs.
        return [link(f"{url}/join#{room.seats.token(seat)}") for url in urls]

    names = room.names.items() if room.seats.invited and urls else ()
    return [Invitation(seat=seat, name=name, links=links(seat)) for seat, name in names]


@router.get(_INVITATIONS, dependencies=_LAPTOP)
def list_invitations(hall: TheHall, room: UmpiresRoom) -> list[Invitation]:
    """Empty until phones have been invited."""
    with room.kept_open():
        return _invitations(room, hall.door.urls)


@router.post(_INVITATIONS, dependencies=_LAPTOP)
def invite(hall: TheHall, room: UmpiresRoom) -> list[Invitation]:
    """Starts to listen on the local network, and gives each seat's link."""
    with room.kept_open():
        room.seats.invite(list(room.names), hall.door.open(room.seats.port))
        return _invitations(room, hall.door.urls)


@router.delete(_INVITATIONS, dependencies=_LAPTOP, status_code=204)
def revoke_all(hall: TheHall, room: UmpiresRoom) -> None:
    """Turns out every device, and stops listening on the local network."""
    with room.kept_open():
        room.seats.revoke_all()
    room.see_guests_off()
    hall.shut_unused_door()


@router.delete(_INVITATIONS + "/{invited}", dependencies=_LAPTOP, status_code=204)
def revoke(room: UmpiresRoom, invited: Annotated[str, Path(description="A seat's key.")]) -> None:
    """Turns out every device in one seat, and gives it a new link."""
    with room.kept_open():
        room.seats.revoke(invited)


@router.post("/join")
def join(hall: TheHall, given: Token, response: Response) -> Joined:
    """Exchanges the token of a link for its seat's cookie."""
    for room in hall.rooms.values():
        if found := room.seats.exchange(given.token):
            seat, cookie = found
            response.set_cookie(
                cookie_name(room.id), cookie, COOKIE_SECONDS, httponly=True, samesite="strict"
            )
            return Joined(game=room.id, seat=seat)
    raise HTTPException(401, "That invitation is no longer good. Ask the umpire for a new QR code.")
