"""A game's SQLite file. Only notes and photos sent are ever rewritten, so history can't be spoilt.

`entries` is a tree of finished actions, each with a snapshot of the state that it left. Each row of `records`
says which entry is the head and how far an open action has got; the last row is the game as it stands.
Each row of both says which format it was written in.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from battle.saved.entries import JournalEntry, Progress
from battle.saved.migrations import FORMAT, PROGRESS_MIGRATIONS, migrated
from battle.saved.writer_lock import sole_writer
from rules.errors import Refused
from rules.ruleset import Migration

APPLICATION_ID = int.from_bytes(b"Vdet")
SUFFIX = ".vedette"
_LAST_PHOTO = 0  # its number among the pictures; all others count from 1

_SCHEMA = (
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES entries, entry TEXT NOT NULL,"
    " progress BLOB, snapshot BLOB NOT NULL, picture INTEGER REFERENCES pictures)",
    "CREATE TABLE records (revision INTEGER PRIMARY KEY, time REAL NOT NULL,"
    " head INTEGER NOT NULL REFERENCES entries, progress BLOB, redo INTEGER REFERENCES records)",
    "CREATE TABLE pictures (id INTEGER PRIMARY KEY, jpeg BLOB NOT NULL)",
    "CREATE TABLE verdicts (id INTEGER PRIMARY KEY, verdict TEXT NOT NULL, picture INTEGER REFERENCES pictures)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
# What brings the tables from each format to the next. A game is read as it is, and upgraded by its first change.
_UPGRADES = {
    1: (
        "ALTER TABLE entries ADD COLUMN format INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE records ADD COLUMN format INTEGER NOT NULL DEFAULT 1",
    ),
}
_MOVED = "its file has been renamed, moved or deleted", "Put it back, or open the game from where it is now."
_CAUSES = {
    sqlite3.SQLITE_FULL: ("the disk is full", "Free some space and try again."),
    sqlite3.SQLITE_READONLY: ("its file is read-only", "Allow it to be written, or play on from a copy."),
    sqlite3.SQLITE_BUSY: ("another program is using its file", "Close that program and try again."),
    sqlite3.SQLITE_CORRUPT: ("its file is damaged", "Open a copy of it, if you have one."),
}
_HISTORY = """
    WITH RECURSIVE line (id, parent, entry) AS (
        SELECT id, parent, entry FROM entries WHERE id = ?
        UNION ALL SELECT e.id, e.parent, e.entry FROM entries e JOIN line ON e.id = line.parent AND e.id < line.id
        LIMIT ?)
    SELECT entry FROM line ORDER BY id
"""


class NotSaved(Refused):
    """The disk would not take a change. The game is as it was before."""


class NotFound(Refused):
    """There is no game, action or verdict of that name or number."""


class Overtaken(NotSaved):
    def __init__(self, game: Path) -> None:
        super().__init__(
            f"That was not saved, because another copy of Vedette has played on in {game.name}. "
            "Use that one, or put this game away and open it again."
        )


class PutAway(Refused):
    def __init__(self) -> None:
        super().__init__("The game was put away just then. Open it, and try again.")


@dataclass(frozen=True)
class Record:
    revision: int
    time: float
    head: int
    progress: Progress | None  # the open action
    redo: int | None  # the revision that the last undo left


class Journal:
    """Not thread-safe: one caller at a time. Any number may read a game, but only one may write it."""

    def __init__(self, path: Path, *, writing: bool = False, new: bool = False) -> None:
        self.path, self._closed = path, False
        if path.is_file() == new:
            raise Refused(f"{path} already exists." if new else f"There is no saved game at {path}.")
        self._held = ExitStack()
        self._revision: int | None = None  # the last that this writer knows of
        try:
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
        except sqlite3.Error as problem:
            raise NotSaved(f"{path} can't be opened: {problem}. Check the folder and the disk.") from None
        self._db.row_factory = sqlite3.Row
        try:
            if not new:
                self._check_format()
            if writing:
                self._take_lock()
        except BaseException:
            self.close()
            raise

    def _check_format(self) -> None:
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise Refused(f"{self.path} is not a Vedette game.")
        if (version := self._one("PRAGMA user_version")) > FORMAT:
            raise Refused(f"{self.path} has format {version}, from a newer Vedette. Upgrade to open it.")
        if version < 1:
            raise self._damaged()

    def _take_lock(self) -> None:
        try:
            self._held.enter_context(sole_writer(self.path))
        except OSError as problem:
            raise NotSaved(
                f"{self.path} can't be played from there: {problem.strerror}. Copy it elsewhere."
            ) from None
        self._revision = self._last_revision()
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves the write in the drive's cache

    def check_open(self) -> None:
        if self._closed:
            raise PutAway

    def close(self) -> None:
        self._closed = True
        self._db.close()
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """All that is written inside reaches the disk, or none of it does."""
        self.check_open()
        try:
            self._db.execute("BEGIN IMMEDIATE")
            if self._revision is not None:
                if self._last_revision() != self._revision:
                    raise Overtaken(self.path)
                self._upgrade()
            yield
            revision = self._last_revision()
            self._db.execute("COMMIT")
            self._revision = revision
        except sqlite3.DatabaseError as problem:
            raise self._not_saved(problem) from None
        finally:
            if self._db.in_transaction:
                self._db.rollback()

    def _not_saved(self, problem: sqlite3.DatabaseError) -> NotSaved:
        code = getattr(problem, "sqlite_errorcode", 0)
        other = f"of a fault: {problem}", "Check that its disk is connected and has room, and try again."
        moved = code == sqlite3.SQLITE_READONLY_DBMOVED or not self.path.exists()
        cause, cure = _MOVED if moved else _CAUSES.get(code & 0xFF, other)
        safe = "" if moved or code == sqlite3.SQLITE_CORRUPT else "Everything before it is safe. "
        return NotSaved(f"That was not saved in {self.path.name}, because {cause}. {safe}{cure}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For making sense of what is stored. SQLite itself notices no flipped bit inside a row."""
        try:
            yield
        except (ValueError, TypeError, LookupError, zlib.error):
            raise self._damaged() from None

    def _damaged(self) -> Refused:
        return Refused(f"{self.path} is damaged. Open a copy of it, if you have one.")

    def lay_out(self) -> None:
        for statement in _SCHEMA:
            self._db.execute(statement)
        self._upgrade()

    def _upgrade(self) -> None:
        for version in range(self._one("PRAGMA user_version"), FORMAT):
            for statement in (*_UPGRADES.get(version, ()), f"PRAGMA user_version = {version + 1}"):
                self._db.execute(statement)

    def _last_revision(self) -> int:
        return int(self._one("SELECT coalesce(max(revision), 0) FROM records"))

    def set_note(self, key: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, value))

    def add_picture(self, jpeg: bytes) -> int:
        return self._db.execute("INSERT INTO pictures (jpeg) VALUES (?)", (jpeg,)).lastrowid or 0

    def give_picture(self, entry: int, jpeg: bytes) -> None:
        """An action's picture follows it onto the disk, since it is slow to make."""
        self._db.execute("UPDATE entries SET picture = ? WHERE id = ?", (self.add_picture(jpeg), entry))

    def delete_picture(self, picture: int) -> None:
        self._db.execute("DELETE FROM pictures WHERE id = ?", (picture,))

    def set_last_photo(self, photo: bytes | None) -> None:
        self.delete_picture(_LAST_PHOTO)
        if photo:
            self._db.execute("INSERT INTO pictures VALUES (?, ?)", (_LAST_PHOTO, photo))

    def last_photo(self) -> bytes | None:
        return self.picture(_LAST_PHOTO)

    def add_entry(
        self, entry: JournalEntry, progress: Progress | None, snapshot: str, picture: int | None
    ) -> None:
        row = (
            entry.id,
            entry.parent,
            entry.model_dump_json(),
            _pack(progress),
            zlib.compress(snapshot.encode()),
            picture,
            FORMAT,
        )
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def add_record(
        self, time: float, head: int, progress: Progress | None, redo: int | None = None
    ) -> Record:
        added = self._db.execute(
            "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?)", (time, head, _pack(progress), redo, FORMAT)
        )
        return Record(added.lastrowid or 0, time, head, progress, redo)

    def add_verdict(self, number: int, verdict: str, picture: int | None) -> None:
        self._db.execute("INSERT INTO verdicts VALUES (?, ?, ?)", (number, verdict, picture))

    def note(self, key: str, default: str = "") -> str:
        value = self._one("SELECT value FROM notes WHERE key = ?", key)
        return default if value is None else str(value)

    def record(self, revision: int | None = None) -> Record:
        """The record of a revision, or the last."""
        row = self._row("SELECT * FROM records WHERE revision = ?", revision or self._last_revision())
        with self.reading():
            stored = row["progress"] and _unpack(row, "progress", PROGRESS_MIGRATIONS)
            progress = Progress.model_validate_json(stored) if stored else None
            return Record(row["revision"], float(row["time"]), int(row["head"]), progress, row["redo"])

    def head_at(self, time: float) -> int | None:
        """The last finished action as the game stood at that time."""
        head: int | None = self._one(
            "SELECT head FROM records WHERE time <= ? ORDER BY revision DESC LIMIT 1", time
        )
        return head

    def next_entry(self) -> int:
        return int(self._one("SELECT coalesce(max(id), 0) + 1 FROM entries"))

    def history(self, head: int, most: int = -1) -> list[JournalEntry]:
        """The actions that led to `head`, oldest first. Undone ones are not among them."""
        with self.reading():
            entries = [_entry(row[0]) for row in self._rows(_HISTORY, head, most)]
        if not entries:
            raise self._damaged()
        return entries

    def snapshot(self, entry: int, migrations: Mapping[int, Migration] = {}) -> bytes:
        """The JSON of the state that an action left."""
        with self.reading():
            return _unpack(self._row("SELECT * FROM entries WHERE id = ?", entry), "snapshot", migrations)

    def progress_of(self, entry: int) -> Progress:
        """A finished action's declaration and answers."""
        row = self._row("SELECT * FROM entries WHERE id = ?", entry)
        with self.reading():
            return Progress.model_validate_json(_unpack(row, "progress", PROGRESS_MIGRATIONS))

    def picture_of(self, entry: int) -> int | None:
        picture: int | None = self._one("SELECT picture FROM entries WHERE id = ?", entry)
        return picture

    def picture(self, picture: int | None) -> bytes | None:
        jpeg: bytes | None = self._one("SELECT jpeg FROM pictures WHERE id = ?", picture)
        return jpeg

    def verdicts(self) -> list[tuple[str, int | None]]:
        return [
            (text, picture)
            for text, picture in self._rows("SELECT verdict, picture FROM verdicts ORDER BY id")
        ]

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self.reading():
                return self._db.execute(query, values).fetchall()
        except sqlite3.DatabaseError as problem:
            raise Refused(f"{self.path} can't be read as a Vedette game: {problem}.") from None

    def _row(self, query: str, *values: object) -> Any:
        if not (rows := self._rows(query, *values)):
            raise Refused(f"{self.path} has no such point in its history.")
        return rows[0]

    def _one(self, query: str, *values: object) -> Any:
        return next((row[0] for row in self._rows(query, *values)), None)


@lru_cache(maxsize=128)
def _entry(text: str) -> JournalEntry:
    """After an undo, all but one of the log's entries have been read before."""
    return JournalEntry.model_validate_json(text)


def _pack(progress: Progress | None) -> bytes | None:
    return zlib.compress(progress.model_dump_json().encode()) if progress else None


def _unpack(row: sqlite3.Row, column: str, migrations: Mapping[int, Migration]) -> bytes:
    return migrated(zlib.decompress(row[column]), dict(row).get("format", 1), migrations)
