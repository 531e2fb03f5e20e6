"""Keeps one page up to date over its WebSocket.

Nothing is queued. Each view and picture is made when the page has taken the last, so a page that stops
reading costs nothing, holds nobody up, and gets the newest when it wakes.
"""

import asyncio
import contextlib
import logging
import time
from typing import Literal

from fastapi import WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from webui.access import Visitor
from webui.limits import RateLimit
from webui.problems import NoSeat
from webui.request_bounds import check_bounds
from webui.updates import Received, Signal, ViewRequest, update

log = logging.getLogger(__name__)

TICK = 0.05  # seconds between looks for news
BEAT = 2.0  # seconds between signs of life, and between refreshes of ages and clocks
PICTURE_SECONDS = 0.1
_FROM_PAGE: TypeAdapter[Received | ViewRequest] = TypeAdapter(Received | ViewRequest)


class Page:
    def __init__(self, socket: WebSocket, who: Visitor) -> None:
        self._socket, self._who, self._served = socket, who, who.served
        self._look: ViewRequest | None = None
        self._looked = asyncio.Event()
        self._taken = {"view": asyncio.Event(), "picture": asyncio.Event()}

    async def serve(self) -> Signal | None:
        """Runs until the page leaves, or gives the reason to send it away."""
        self._served.pages[self] = None if self._who.cookie is None else self._who.held
        jobs = [
            asyncio.create_task(job())
            for job in (self._listen, self._guard, self._beats, self._views, self._pictures)
        ]
        try:
            finished, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            problem = next(filter(None, [job.exception() for job in finished]), None)
            if self._served.closed.is_set() or not self._who.welcome:
                return self._farewell()
            if problem is None or isinstance(problem, WebSocketDisconnect):
                return None if problem else finished.pop().result()
            log.error("A page could not be kept up to date.", exc_info=problem)
            return Signal(kind="wait", detail="Vedette hit a fault in showing that. The game is safe.")
        finally:
            del self._served.pages[self]
            self._served.used = time.monotonic()
            for job in jobs:
                # A job that failed as the page left has nothing to add, but asyncio would print it.
                job.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
                job.cancel()

    def _farewell(self) -> Signal:
        if not self._who.welcome:
            return Signal(kind="refused", detail=str(NoSeat()))
        # The laptop's page would open the game again by trying.
        kind: Literal["refused", "wait"] = "refused" if self._who.cookie is None else "wait"
        return Signal(kind=kind, detail="The umpire has put this game away.")

    async def _guard(self) -> None:
        while self._who.welcome and not self._served.closed.is_set():
            await asyncio.sleep(4 * TICK)

    async def _listen(self) -> Signal | None:
        rate_limit = RateLimit()
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if not rate_limit.spend():
                return Signal(kind="wait", detail="This page sent too many messages.")
            try:
                said = _FROM_PAGE.validate_json(message.get("text") or "")
                check_bounds(said.model_dump(), ("message",))
            except (ValidationError, RequestValidationError):
                return Signal(kind="refused", detail="Vedette did not understand this page. Reload it.")
            if isinstance(said, Received):
                self._taken[said.got].set()
            else:
                self._look = said
                self._looked.set()
        return None

    async def _beats(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            await self._socket.send_text(Signal(kind="beat").model_dump_json())

    async def _views(self) -> None:
        battle, sent, rested, ageing = self._served.battle, "", 0.0, False
        taps: object = None
        news: object = None
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._looked.wait(), TICK)
            self._looked.clear()
            if (look := self._look) is None:
                continue
            began = time.monotonic()
            latest = (
                battle.version,
                self._served.pages.copy(),
                self._served.hint,
                self._served.recorder.microphone,
                ageing and int(began / BEAT),
            )
            # Taps are shown at once. The camera's news waits its turn, so as to leave tracking most of the CPU.
            if taps == (look, battle.revision) and (latest == news or began < rested):
                continue
            taps, news = (look, battle.revision), latest
            fresh = await run_in_threadpool(update, self._who, look)
            rested = time.monotonic() + 2 * (time.monotonic() - began)
            ageing = any(stand.state in ("held", "gone") for stand in fresh.view.stands) or bool(
                fresh.view.cameras
            )
            if (text := fresh.model_dump_json()) != sent and self._who.welcome:
                await self._socket.send_text(sent := text)
                await self._wait_until_taken("view")

    async def _pictures(self) -> None:
        shown, sent = None, None
        while True:
            began, live_tracker = time.monotonic(), self._served.battle.live_tracker
            width = self._look.width if self._look else 0
            wanted = live_tracker, live_tracker.picture_revision, width, int(began / BEAT)
            cost = 0.0
            if width and wanted != shown:
                shown, jpeg = wanted, await run_in_threadpool(self._served.pictures.jpeg, live_tracker, width)
                cost = time.monotonic() - began
                if jpeg and jpeg is not sent and self._who.welcome:
                    await self._socket.send_bytes(sent := jpeg)
                    await self._wait_until_taken("picture")
            await asyncio.sleep(max(PICTURE_SECONDS - cost, 2 * cost))

    async def _wait_until_taken(self, kind: str) -> None:
        await self._taken[kind].wait()
        self._taken[kind].clear()
