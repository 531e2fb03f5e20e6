"""Who is asking, as route dependencies."""

import time
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Query
from starlette.requests import HTTPConnection

from rules.errors import NotYours, Refused
from rules.story import PUBLIC, UMPIRE
from webui.guard import is_guest
from webui.open_games import OpenGames
from webui.problems import NoSeat
from webui.served_game import ServedGame


async def _open_games(connection: HTTPConnection) -> OpenGames:
    open_games: OpenGames = connection.app.state.open_games
    return open_games


TheOpenGames = Annotated[OpenGames, Depends(_open_games)]


async def laptop_only(connection: HTTPConnection) -> None:
    """For whatever reaches beyond one game: the umpire's files, cameras and other games."""
    if is_guest(connection.scope):
        raise HTTPException(403, "Only the umpire's laptop can do that. To join a game, scan its QR code.")


def cookie_name(game: str) -> str:
    return f"seat-{game}"


def seated_game(connection: HTTPConnection) -> str | None:
    """The open game that a phone has a seat in. Of several, the one last opened."""
    open_games: OpenGames = connection.app.state.open_games
    for game, served in reversed(open_games.served_games.items()):
        if is_guest(connection.scope) and served.seats.seat_of(connection.cookies.get(cookie_name(game), "")):
            return game
    return None


@dataclass(frozen=True)
class Visitor:
    served: ServedGame
    held: str  # the seat that it has a right to
    seat: str  # the seat that it is sitting in
    cookie: str | None  # None on the laptop

    @property
    def welcome(self) -> bool:
        """Whether its seat is still its own."""
        return self.cookie is None or self.served.seats.seat_of(self.cookie) == self.held


def visitor(
    connection: HTTPConnection,
    open_games: TheOpenGames,
    game: str,
    seat: Annotated[
        str | None, Query(description="The umpire may take any seat, and anyone `public`.")
    ] = None,
) -> Visitor:
    if is_guest(connection.scope):
        served, cookie = open_games.served_games.get(game), connection.cookies.get(cookie_name(game), "")
        if served is None and cookie:
            raise HTTPException(409, "That game is not open. It goes on when the umpire opens it again.")
        if served is None or (held := served.seats.seat_of(cookie)) is None:
            raise NoSeat
        served.used = time.monotonic()
    else:
        served, held, cookie = open_games.open(game), UMPIRE, None
    if seat not in (None, held, PUBLIC) and held != UMPIRE:
        raise NotYours("That is not this device's seat.")
    if (seat or held) not in served.names:
        raise Refused(f"This game's seats are: {', '.join(served.names)}.")
    return Visitor(served, held, seat or held, cookie)


Anyone = Annotated[Visitor, Depends(visitor)]


async def _player(who: Anyone) -> Visitor:
    if who.seat == PUBLIC:
        raise NotYours("The public view can only watch.")
    return who


async def _umpire(who: Anyone) -> ServedGame:
    if who.seat != UMPIRE:
        raise NotYours("That is for the umpire.")
    return who.served


Player = Annotated[Visitor, Depends(_player)]  # or the umpire
UmpiresGame = Annotated[ServedGame, Depends(_umpire)]
