"""Who is asking, as route dependencies."""

from typing import Annotated

from fastapi import Depends, HTTPException
from starlette.requests import HTTPConnection

from webui.guard import is_guest
from webui.hall import Hall


async def _hall(connection: HTTPConnection) -> Hall:
    hall: Hall = connection.app.state.hall
    return hall


async def laptop_only(connection: HTTPConnection) -> None:
    """For whatever reaches beyond one game: the umpire's files, cameras and other games."""
    if is_guest(connection.scope):
        raise HTTPException(403, "Only the umpire's laptop can do that. To join a game, scan its QR code.")


TheHall = Annotated[Hall, Depends(_hall)]
