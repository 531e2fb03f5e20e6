"""The notes kept beside a game's footage: one JSON line for each thing that happened, on the journal's clock."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from calibration.camera import Camera
from rules.errors import Refused
from rules.table.pieces import Place

FORMAT = 2  # adds sound, and fields whose defaults mean what format 1 meant
# Only a bare name, so that a folder from a stranger cannot point at any other file.
FileName = Annotated[str, Field(pattern=r"^[\w-]+\.nut$")]
SoundFileName = Annotated[str, Field(pattern=r"^[\w-]+\.pcm$")]


class _Versioned(BaseModel):
    """The file's first line. Whatever else a later format puts there, it keeps this."""

    format: int = FORMAT


class Timed(BaseModel, frozen=True, allow_inf_nan=False):
    time: float


class VideoBegan(Timed, frozen=True):
    """A video file began. Its own clock starts at `time`."""

    kind: Literal["reel"] = "reel"
    source: int
    file: FileName
    second_angle: bool = False  # it is only for the film, and is never laid on the table


class SoundBegan(Timed, frozen=True):
    """A file of sound began, with its first sample at `time`."""

    kind: Literal["sound"] = "sound"
    file: SoundFileName


class Calibrated(Timed, frozen=True):
    """A camera was calibrated, or calibrated again."""

    kind: Literal["aimed"] = "aimed"
    source: int
    camera: Camera


class EachSecond(Timed, frozen=True):
    """Written each second while recording, with the stands that have moved since the last one."""

    kind: Literal["rolling"] = "rolling"
    places: dict[str, Place] = {}
    stirred: bool = False  # something moved in the picture


Note = VideoBegan | SoundBegan | Calibrated | EachSecond
_NOTE: TypeAdapter[Note] = TypeAdapter(Annotated[Note, Field(discriminator="kind")])


def write_note(folder: Path, note: Note) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "notes.jsonl").open("a", encoding="utf-8") as file:
        # The line break comes first, so that a line torn by a crash spoils no other.
        header = "" if file.tell() else _Versioned().model_dump_json()
        file.write(f"{header}\n{note.model_dump_json()}")


def read_notes(folder: Path) -> Iterator[Note]:
    path = folder / "notes.jsonl"
    if not path.is_file():
        return
    with path.open("rb") as file:
        with suppress(ValidationError):
            if _Versioned.model_validate_json(file.readline()).format > FORMAT:
                raise Refused(f"The footage in {folder} is from a newer Vedette. Upgrade to use it.")
        for line in file:
            try:
                yield _NOTE.validate_json(line)
            except ValidationError:
                continue


def spans(times: list[float], gap: float) -> list[tuple[float, float]]:
    """Rising times gathered into runs, wherever no more than `gap` lies between them."""
    runs: list[tuple[float, float]] = []
    for time in times:
        if runs and 0 <= time - runs[-1][1] <= gap:
            runs[-1] = runs[-1][0], time
        else:
            runs.append((time, time))
    return runs
