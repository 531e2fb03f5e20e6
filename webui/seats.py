"""The invitations to one game. They are kept apart from its file, which can then be shared safely."""

import secrets
import threading
import time
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from battle.library import write_whole
from rules.errors import Refused

FORMAT = 2
EVENING = 24 * 3600  # seconds for which a reopened game lets its phones back in unasked


def _new_token() -> str:
    return secrets.token_urlsafe(16)


class Ticket(BaseModel, frozen=True):
    """The token in a seat's QR code, and the cookie that it is exchanged for."""

    token: str = Field(default_factory=_new_token)
    cookie: str = Field(default_factory=lambda: secrets.token_urlsafe(32))


class _Versioned(BaseModel, frozen=True):
    format: int = FORMAT


class _Stored(_Versioned, frozen=True):
    invited: float = 0.0  # when; 0 once the umpire has turned everyone out
    port: int = 0  # that the phones were given
    tickets: dict[str, Ticket] = {}
    camera: str = Field(default_factory=_new_token)  # since format 2; it gives no seat, so it has no cookie


class Seats:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            data = path.read_bytes()
            found = _Versioned.model_validate_json(data).format
            self._stored = _Stored(format=found) if found > FORMAT else _Stored.model_validate_json(data)
        except (OSError, ValidationError):  # at worst, the phones scan their codes again
            self._stored = _Stored()

    @property
    def invited(self) -> bool:
        return time.time() - self._stored.invited < EVENING

    @property
    def port(self) -> int:
        return self._stored.port

    @property
    def camera_token(self) -> str:
        return self._stored.camera

    def token(self, seat: str) -> str:
        return self._stored.tickets[seat].token

    def invite(self, seats: list[str], port: int) -> None:
        with self._lock:
            tickets = {seat: Ticket() for seat in seats} | self._stored.tickets
            self._save(invited=time.time(), port=port, tickets=tickets)

    def add(self, seats: list[str]) -> None:
        with self._lock:
            if new := {seat: Ticket() for seat in seats if seat not in self._stored.tickets}:
                self._save(tickets=self._stored.tickets | new)

    def revoke(self, seat: str) -> None:
        """Turns out every device in a seat, and gives it a new code."""
        with self._lock:
            if seat not in self._stored.tickets:
                raise Refused("Nobody has been invited to that seat.")
            self._save(tickets=self._stored.tickets | {seat: Ticket()})

    def revoke_camera(self) -> None:
        with self._lock:
            self._save(camera=_new_token())

    def revoke_all(self) -> None:
        with self._lock:
            self._save(invited=0.0, tickets={}, camera=_new_token())

    def exchange(self, token: str) -> tuple[str, str] | None:
        """The seat that a token is for, and its cookie."""
        tickets = self._stored.tickets.items()
        return next(
            ((seat, ticket.cookie) for seat, ticket in tickets if same_secret(ticket.token, token)), None
        )

    def seat_of(self, cookie: str) -> str | None:
        tickets = self._stored.tickets.items()
        return next((seat for seat, ticket in tickets if same_secret(ticket.cookie, cookie)), None)

    def _save(self, **changes: object) -> None:
        if self._stored.format > FORMAT:
            raise Refused(f"{self._path} is from a newer Vedette. Upgrade, or delete it to invite afresh.")
        stored = self._stored.model_copy(update=changes | {"format": FORMAT})
        write_whole(self._path, stored.model_dump_json().encode())
        self._stored = stored


def same_secret(secret: str, given: str) -> bool:
    return secrets.compare_digest(secret.encode(), given.encode(errors="replace"))
