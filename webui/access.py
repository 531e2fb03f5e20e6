"""Who is asking, as route dependencies."""

import time
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Query
from starlette.requests import HTTPConnection

from rules.errors import NotYours, Refused
from rules.story import PUBLIC, UMPIRE
from webui.guard import is_guest
from webui.hall import Hall
from webui.problems import NoSeat
from webui.room import Room


async def _hall(connection: HTTPConnection) -> Hall:
    hall: Hall = connection.app.state.hall
    return hall


TheHall = Annotated[Hall, Depends(_hall)]


async def laptop_only(connection: HTTPConnection) -> None:
    """For whatever reaches beyond one game: the umpire's files, cameras and other games."""
    if is_guest(connection.scope):
        raise HTTPException(403, "Only the umpire's laptop can do that. To join a game, scan its QR code.")


def cookie_name(game: str) -> str:
    return f"seat-{game}"


@dataclass(frozen=True)
class Visitor:
    room: Room
    held: str  # the seat that it has a right to
    seat: str  # the seat that it is sitting in
    cookie: str | None  # None on the laptop

    @property
    def welcome(self) -> bool:
        """Whether its seat is still its own."""
        return self.cookie is None or self.room.seats.seat_of(self.cookie) == self.held


def visitor(
    connection: HTTPConnection,
    hall: TheHall,
    game: str,
    seat: Annotated[
        str | None, Query(description="The umpire may take any seat, and anyone `public`.")
    ] = None,
) -> Visitor:
    if is_guest(connection.scope):
        room, cookie = hall.rooms.get(game), connection.cookies.get(cookie_name(game), "")
        if room is None and cookie:
            raise HTTPException(409, "That game is not open. It goes on when the umpire opens it again.")
        if room is None or (held := room.seats.seat_of(cookie)) is None:
            raise NoSeat
        room.used = time.monotonic()
    else:
        room, held, cookie = hall.open(game), UMPIRE, None
    if seat not in (None, held, PUBLIC) and held != UMPIRE:
        raise NotYours("That is not this device's seat.")
    if (seat or held) not in room.names:
        raise Refused(f"This game's seats are: {', '.join(room.names)}.")
    return Visitor(room, held, seat or held, cookie)


Anyone = Annotated[Visitor, Depends(visitor)]


async def _player(who: Anyone) -> Visitor:
    if who.seat == PUBLIC:
        raise NotYours("The public view can only watch.")
    return who


async def _umpire(who: Anyone) -> Room:
    if who.seat != UMPIRE:
        raise NotYours("That is for the umpire.")
    return who.room


Player = Annotated[Visitor, Depends(_player)]  # or the umpire
UmpiresRoom = Annotated[Room, Depends(_umpire)]
