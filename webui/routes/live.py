"""The one WebSocket of each page."""

import contextlib

from fastapi import APIRouter, HTTPException, Request, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from rules.errors import Refused
from webui.access import Anyone, TheOpenGames, visitor
from webui.limits import MOST_PAGES
from webui.page import Page
from webui.updates import Received, Signal, Update, ViewRequest, update

router = APIRouter(prefix="/games/{game}", tags=["live"])


@router.post("/live")
def look_once(request: Request, who: Anyone, look: ViewRequest | Received) -> Update | Signal:
    """One exchange of the WebSocket at this address, for scripts and pages that poll."""
    if who.cookie is not None and request.client:
        who.served.count_poll((request.client.host, who.held), who.held)
    return update(who, look) if isinstance(look, ViewRequest) else Signal(kind="beat")


@router.websocket("/live")
async def live(socket: WebSocket, open_games: TheOpenGames, game: str, seat: str | None = None) -> None:
    # A browser hides the reason for a failed handshake, so a refusal is sent as a message.
    await socket.accept()
    parting: Signal | None
    try:
        who = await run_in_threadpool(visitor, socket, open_games, game, seat)
    except Refused as refusal:
        parting = Signal(kind="refused", detail=str(refusal))
    except HTTPException as delay:
        parting = Signal(kind="wait", detail=delay.detail)
    else:
        full = who.cookie is not None and len(who.served.pages) >= MOST_PAGES
        crowded = Signal(kind="wait", detail=f"This game is open on {MOST_PAGES} pages, which is the limit.")
        parting = crowded if full else await Page(socket, who).serve()
    if parting:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # it may have left by now
            await socket.send_text(parting.model_dump_json())
            await socket.close()
