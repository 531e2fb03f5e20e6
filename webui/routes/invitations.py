"""Letting phones and TVs in, and turning them out."""

import logging
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, HTTPException, Path, Response
from pydantic import BaseModel, Field

from rules.charts import Strict
from rules.errors import Refused
from webui.access import TheOpenGames, UmpiresGame, cookie_name, laptop_only
from webui.open_games import OpenGames
from webui.served_game import ServedGame

log = logging.getLogger(__name__)

router = APIRouter(tags=["seats"])
_INVITATIONS, _LAPTOP = "/games/{game}/invitations", [Depends(laptop_only)]
COOKIE_SECONDS = 90 * 24 * 3600
CAMERA = "camera"


class Link(BaseModel):
    url: str
    qr: str = Field(description="The QR code, as a data address.")


def link(url: str) -> Link:
    return Link(url=url, qr=segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True))


class Invitation(BaseModel):
    seat: str
    name: str
    links: list[Link] = Field(description="One for each of the laptop's networks, the likeliest first.")
    camera: bool = Field(False, description="It makes a phone a camera, and gives no seat in the game.")


class Token(Strict):
    token: str = Field(max_length=100)


class Joined(BaseModel):
    game: str
    seat: str


def _invitations(open_games: OpenGames, served: ServedGame) -> list[Invitation]:
    urls = open_games.phone_listener.urls
    if not (served.seats.invited and urls):
        return []
    served.seats.add(list(served.names))  # a side may have joined the game since

    def links(seat: str) -> list[Link]:
        # After the hash, a token stays out of requests and their logs.
        return [link(f"{url}/join#{served.seats.token(seat)}") for url in urls]

    found = [Invitation(seat=seat, name=name, links=links(seat)) for seat, name in served.names.items()]
    if for_camera := [link(url) for url in open_games.phone_cameras.links(served.seats.camera_token)]:
        found.append(Invitation(seat=CAMERA, name="Camera", links=for_camera, camera=True))
    return found


@router.get(_INVITATIONS, dependencies=_LAPTOP)
def list_invitations(open_games: TheOpenGames, served: UmpiresGame) -> list[Invitation]:
    """Empty until phones have been invited."""
    with served.kept_open():
        return _invitations(open_games, served)


@router.post(_INVITATIONS, dependencies=_LAPTOP)
def invite(open_games: TheOpenGames, served: UmpiresGame) -> list[Invitation]:
    """Starts to listen on the local network, and gives each seat's link and the camera's."""
    with served.kept_open():
        try:  # the port is saved with the invitations, and is known only once it is open
            served.seats.invite(list(served.names), open_games.phone_listener.open(served.seats.port))
        finally:
            open_games.stop_unused_listener()
        try:
            open_games.phone_cameras.invite(served)
        except Refused as refusal:  # the players' phones can do without it
            log.warning("No phone can be a camera. %s", refusal)
        return _invitations(open_games, served)


@router.delete(_INVITATIONS, dependencies=_LAPTOP, status_code=204)
def revoke_all(open_games: TheOpenGames, served: UmpiresGame) -> None:
    """Turns out every device, cameras included, and stops listening on the local network."""
    with served.kept_open():
        served.seats.revoke_all()
    open_games.phone_cameras.turn_out(served)
    open_games.phone_cameras.follow_need()
    served.wait_for_phones_to_leave()
    open_games.stop_unused_listener()


@router.delete(_INVITATIONS + "/{invited}", dependencies=_LAPTOP, status_code=204)
def revoke(
    open_games: TheOpenGames,
    served: UmpiresGame,
    invited: Annotated[str, Path(description="A seat's key, or `camera`.")],
) -> None:
    """Turns out every device in one seat, and gives it a new link."""
    with served.kept_open():
        if invited == CAMERA:
            served.seats.revoke_camera()
        if invited != CAMERA or CAMERA in served.names:  # a club's own game may have a side of that name
            served.seats.revoke(invited)
    if invited == CAMERA:
        open_games.phone_cameras.turn_out(served)


@router.post("/join")
def join(open_games: TheOpenGames, given: Token, response: Response) -> Joined:
    """Exchanges the token of a link for its seat's cookie."""
    for served in open_games.served_games.values():
        if found := served.seats.exchange(given.token):
            seat, cookie = found
            response.set_cookie(
                cookie_name(served.id), cookie, COOKIE_SECONDS, httponly=True, samesite="strict"
            )
            return Joined(game=served.id, seat=seat)
    raise HTTPException(401, "That invitation is no longer good. Ask the umpire for a new QR code.")
