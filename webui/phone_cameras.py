"""Phones as cameras: inviting them, giving each its place among a table's cameras, and taking their pictures.

An invitation's token lets a phone join one table. The source that it is given then lets it send pictures, for as
long as an open game or the set-up has that source. So it carries on from set-up into play, and after a restart.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from fastapi import HTTPException

from battle.film.recorder import Recorder, SoundPiece
from battle.prepare.camera_edits import AddCamera
from battle.prepare.preparation import Preparation
from battle.setup import Setup
from rules.errors import Refused
from vision.sources.phones import inbox, new_phone, phone_name
from webui.limits import FRAMES_PER_SECOND, RateLimit
from webui.phone_aim import AimJudge, PhoneAim
from webui.phone_listener import CameraListener
from webui.seats import same_secret
from webui.served_game import ServedGame

ABANDONED_SECONDS = 10.0  # of silence, after which another phone may take this one's place


@dataclass(frozen=True)
class _Table:
    """An open game or the set-up, as a phone's camera meets it."""

    token: str | None
    sources: Sequence[str]
    setup: Setup
    add: Callable[[str], object]
    recorder: Recorder | None = None

    @property
    def phones(self) -> list[str]:
        return [source for source in self.sources if phone_name(source)]

    def has(self, source: str) -> bool:
        return any(same_secret(phone, source) for phone in self.phones)


@dataclass
class _Sender:
    device: str = ""
    heard: float = -math.inf
    rate_limit: RateLimit = field(default_factory=partial(RateLimit, per_second=FRAMES_PER_SECOND, burst=30))
    judge: AimJudge = field(default_factory=AimJudge)

    def yields_to(self, device: str) -> bool:
        return device == self.device or time.monotonic() - self.heard > ABANDONED_SECONDS


class PhoneCameras:
    """Thread-safe."""

    def __init__(
        self,
        listener: CameraListener,
        games: Callable[[], Iterable[ServedGame]],
        preparations: Sequence[Preparation],
    ) -> None:
        self.listener, self._games, self._preparations = listener, games, preparations
        self._draft_tokens: dict[Preparation, str] = {}
        self._invited: set[str] = set()  # the tokens that have been shown since the program started
        self._senders: dict[str, _Sender] = {}
        self._joining, self._listening = threading.Lock(), threading.Lock()

    def invite(self, table: ServedGame | Preparation) -> list[str]:
        """Starts to listen, and gives the links to the camera page of a game or a set-up."""
        with self._listening:
            if isinstance(table, Preparation):
                token = self._draft_tokens.setdefault(table, secrets.token_urlsafe(16))
            else:
                token = table.seats.camera_token
            self.listener.open()
            self._invited.add(token)
        return self.links(token)

    def links(self, token: str) -> list[str]:
        # After the hash, a token stays out of requests and their logs.
        return [f"{url}/camera#{token}" for url in self.listener.urls]

    def turn_out(self, served: ServedGame) -> None:
        """Takes every phone from among a game's cameras. Its invitation must have been revoked first."""
        with self._joining:
            sources = served.battle.live_tracker.sources
            if phones := [source for source in sources if phone_name(source)]:
                served.amend_sources([source for source in sources if source not in phones])
                for preparation in self._preparations:
                    preparation.forget_sources(phones)
                self._draft_tokens = {}  # which they may have joined by

    def follow_need(self) -> None:
        """Listens while a table has a phone or has invited one, on whatever networks the laptop is on by now."""
        with self._listening:
            invited = any(served.seats.invited for served in self._games())
            if invited or any(table.phones or table.token in self._invited for table in self._tables()):
                with suppress(Refused):  # its phones show as lost, and showing their code gives the reason
                    self.listener.open()
            else:
                self.listener.close()

    def join(self, token: str, device: str, earlier: str) -> str:
        """A device's source: the one that it had, one that has been abandoned, or a new one."""
        with self._joining:
            tables = self._tables()
            inviting = next(
                (table for table in tables if table.token and same_secret(table.token, token)), None
            )
            kept = [earlier] if any(table.has(earlier) for table in tables) else []
            offered = inviting.phones if inviting else kept
            if free := [source for source in offered if self._sender(source).yields_to(device)]:
                source = max(free, key=lambda each: (self._sender(each).device == device, each == earlier))
            elif inviting is None:
                raise HTTPException(401, "That code is no longer good. Scan the one on the laptop again.")
            elif not inviting.setup.anchors:
                raise Refused(
                    "This game was set up for the drawn map, so it has no anchor cards for a camera to measure by. "
                    "Set up a new game with a camera."
                )
            else:
                inviting.add(source := new_phone(inviting.sources))
            sender = self._sender(source)
            sender.device, sender.heard = device, time.monotonic()
            return source

    def admit(self, source: str, device: str) -> None:
        """Called before a picture is read, so that a stranger's costs nothing."""
        self._table_with(source)
        sender = self._sender(source)
        if not sender.yields_to(device):
            raise HTTPException(409, f"Another phone has become {phone_name(source)}.")
        sender.device, sender.heard = device, time.monotonic()
        if not sender.rate_limit.spend():
            raise HTTPException(429, f"A phone may send {FRAMES_PER_SECOND} pictures a second at most.")

    def is_microphone(self, source: str) -> bool:
        recorder = self._table_with(source).recorder
        return bool(recorder and recorder.microphone == phone_name(source))

    def hear(self, source: str, piece: SoundPiece, samples: bytes, on_the_way: float) -> None:
        if recorder := self._table_with(source).recorder:
            recorder.hear(inbox(source).name, piece, samples, on_the_way)

    def aim(self, source: str) -> PhoneAim | None:
        roster = self._table_with(source).setup.roster()
        return self._sender(source).judge.judge(inbox(source).newest, roster)

    def _sender(self, source: str) -> _Sender:
        return self._senders.get(source) or self._senders.setdefault(source, _Sender())

    def _table_with(self, source: str) -> _Table:
        if table := next((table for table in self._tables() if table.has(source)), None):
            return table
        raise HTTPException(
            401, "The laptop is not using this phone. Its game is put away, or the phone was removed."
        )

    def _tables(self) -> list[_Table]:
        tables = []
        # The set-up comes first, or one that is starting its game just now would be found in neither.
        for preparation in self._preparations:
            with suppress(Refused):  # nothing is being set up
                if not (draft := preparation.draft).started and draft.seen_by == "cameras":
                    token, add = self._draft_tokens.get(preparation), partial(_add_to_draft, preparation)
                    tables.append(_Table(token, draft.sources, draft.setup, add))
        return tables + [
            _Table(
                served.seats.camera_token,
                served.battle.live_tracker.sources,
                served.battle.setup,
                served.add_source,
                served.recorder,
            )
            for served in self._games()
        ]


def _add_to_draft(preparation: Preparation, source: str) -> None:
    preparation.edit(AddCamera(do="add-camera", source=source))
