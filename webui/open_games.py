"""The umpire's saved games, and those of them that are open, and the one being set up."""

import contextlib
import glob
import hashlib
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from pydantic import BaseModel

from battle.computer.forecast_job import ForecastJob
from battle.files import once_closed
from battle.film.cuts import Cut
from battle.film.footage import footage_folder
from battle.film.job import film_path
from battle.folders import data_folder, data_path
from battle.live.game import Battle
from battle.prepare.game_draft import draft_folder
from battle.prepare.preparation import Preparation
from battle.saved.chosen_sources import sources_path
from battle.saved.entries import Settings
from battle.saved.journal import SUFFIX
from battle.saved.saved_game import SavedGame
from battle.saved.writer_lock import lock_path, sole_writer
from battle.setup import Setup
from rules.errors import Refused
from vision.tapped_corners import TappedCorners
from webui.network import PhonePort, network_addresses
from webui.phone_cameras import PhoneCameras
from webui.phone_listener import CameraListener, PhoneListener
from webui.problems import NoSuchGame
from webui.served_game import ServedGame


class GameCard(BaseModel, frozen=True):
    id: str
    name: str
    rules: str = ""
    turn: int = 0
    result: str | None = None
    played: float  # seconds since 1970
    problem: str = ""  # why it can't be opened


class OpenGames:
    """Thread-safe. Opening and closing games is slow, so it is done off the event loop."""

    def __init__(
        self, addresses: Callable[[], list[str]] = network_addresses, port: PhonePort | None = None
    ) -> None:
        port = port or PhonePort()
        self.phone_listener = PhoneListener(addresses, port)
        self.preparation = Preparation(self.put_away_idle)
        # For a quick range, which must not take the place of a set-up that is half done.
        self.measuring = Preparation(self.put_away_idle, "draft/measure", needs_cards=False)
        self.preparations = self.preparation, self.measuring
        self.served_games: dict[str, ServedGame] = {}  # replaced whole, so that readers need no lock
        self.phone_cameras = PhoneCameras(
            CameraListener(addresses, port, lambda: self.phone_listener.app),
            lambda: self.served_games.values(),
            self.preparations,
        )
        self.forecast: ForecastJob | None = None  # of the draft
        self._elsewhere: dict[str, Path] = {}  # games outside the data folder, demos among them
        self._scratch: TemporaryDirectory[str] | None = None
        self._lock = threading.RLock()

    def create(
        self,
        setup: Setup,
        sources: Sequence[str] = (),
        photo: bytes | None = None,
        settings: Settings | None = None,
        corners: TappedCorners | None = None,
    ) -> ServedGame:
        name = re.sub(
            r"[^a-z0-9]+", "-", f"{date.today()} {setup.name or setup.rules or 'measuring'}".lower()
        )
        path = data_folder("games") / f"{name[:40].strip('-')}-{secrets.token_hex(3)}{SUFFIX}"
        return self.admit(
            Battle.create(path, setup, sources, photo=photo, settings=settings, corners=corners)
        )

    def scratch_file(self) -> Path:
        """A place for a game that lasts only as long as this program runs."""
        with self._lock:
            self._scratch = self._scratch or TemporaryDirectory(prefix="vedette-", ignore_cleanup_errors=True)
            return Path(self._scratch.name) / f"demo-{secrets.token_hex(3)}{SUFFIX}"

    def admit(self, battle: Battle) -> ServedGame:
        try:
            served = ServedGame(_id_of(battle.path), battle)
        except BaseException:  # such as for footage from a newer Vedette
            battle.close()
            raise
        with self._lock:
            self.put_away_idle()
            self._elsewhere[served.id] = battle.path
            self.served_games = self.served_games | {served.id: served}
            if served.seats.invited:
                with contextlib.suppress(Refused):  # with no network, the game still opens on the laptop
                    self.phone_listener.open(served.seats.port)
        return served

    def open(self, game: str) -> ServedGame:
        with self._lock:
            served = self.served_games.get(game) or self.admit(Battle(self._path(game)))
            served.used = time.monotonic()
            return served

    def put_away(self, game: str) -> None:
        with self._lock:
            if served := self.served_games.get(game):
                self.served_games = {
                    key: other for key, other in self.served_games.items() if other is not served
                }
                served.close()
                if served.demo:
                    _erase(served.battle.path)
        self.stop_unused_listener()

    def put_away_idle(self) -> None:
        """Frees the cameras of games that nobody has open."""
        with self._lock:
            for served in self.served_games.values():
                if served.idle:
                    self.put_away(served.id)

    def stop_unused_listener(self) -> None:
        if not (
            any(each.photo_token for each in self.preparations)
            or any(served.seats.invited for served in self.served_games.values())
        ):
            self.phone_listener.close()

    def delete(self, game: str) -> None:
        with self._lock:
            path = self._path(game)
            self.put_away(game)
            _erase(path)
            shutil.rmtree(data_path(draft_folder(game)), ignore_errors=True)

    def stop_forecast(self) -> None:
        if self.forecast:
            self.forecast.cancel()

    def close(self) -> None:
        self.stop_forecast()
        self.phone_listener.close()
        self.phone_cameras.listener.close()
        for preparation in self.preparations:
            preparation.draft_cameras.close()
        for game in self.served_games:
            self.put_away(game)
        if self._scratch:
            self._scratch.cleanup()

    def list(self) -> list[GameCard]:
        """The saved games, the last played first."""
        cards = []
        for game, path in _saved().items():
            with contextlib.suppress(FileNotFoundError):  # deleted meanwhile
                cards.append(_card(game, path))
        return sorted(cards, key=lambda card: -card.played)

    def _path(self, game: str) -> Path:
        path = self._elsewhere.get(game) or _saved().get(game)
        if path is None or not path.is_file():
            raise NoSuchGame
        return path


def unfinished_game(setup: Setup) -> tuple[Path, int] | None:
    """The last played of the games from this set-up that were begun and not finished, and its turn."""
    for path in sorted(_saved().values(), key=os.path.getmtime, reverse=True):
        with contextlib.suppress(Refused), SavedGame(path) as saved_game:
            # Its format's number may be an earlier release's.
            if saved_game.first_setup.model_dump(exclude={"format"}) == setup.model_dump(exclude={"format"}):
                told = saved_game.synopsis()
                if told.played > told.began and not told.result:
                    return path, told.turn
    return None


def _saved() -> dict[str, Path]:
    return {_id_of(path): path for path in data_folder("games").glob(f"*{SUFFIX}")}


def _id_of(path: Path) -> str:
    """A name that is safe in an address and a cookie, and stays the same from run to run."""
    if re.fullmatch(r"[a-z0-9-]+-[0-9a-f]{6}", path.stem):
        return path.stem
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]


def _card(game: str, path: Path) -> GameCard:
    try:
        with SavedGame(path) as saved_game:
            told = saved_game.synopsis()
    except (Refused, ValueError) as problem:  # one bad file must not hide the others
        return GameCard(id=game, name=path.stem, played=path.stat().st_mtime, problem=str(problem))
    result = told.result.title if told.result else None
    return GameCard(
        id=game, name=told.title, rules=told.rules, turn=told.turn, result=result, played=told.played
    )


def _erase(path: Path) -> None:
    lock, file = lock_path(path), path
    try:
        with sole_writer(path):
            films = [film_path(path, cut) for cut in get_args(Cut)]
            unfinished = list(path.parent.glob(f"{glob.escape(path.stem)}.*.part"))
            # The films go first, so that one which another program holds open leaves the game whole.
            for file in (*films, *unfinished, path, path.with_suffix(".seats"), sources_path(path)):
                once_closed(partial(file.unlink, missing_ok=True))
            shutil.rmtree(footage_folder(path), ignore_errors=True)
        lock.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"Can't delete {file}: {error.strerror}. Close any program that has it open.") from None
