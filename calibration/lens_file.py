"""Saved lenses: one small JSON file for each camera, found by the camera's name."""

import json
import re
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from calibration.camera import Lens
from calibration.errors import PictureError

FORMAT = 1
_SUFFIX = ".lens.json"
_MOST_BYTES = 10_000

_Side = Annotated[int, Field(ge=1, le=100_000)]
_Term = Annotated[float, Field(ge=-1e6, le=1e6)]


class _LensFile(BaseModel, extra="forbid", strict=True, allow_inf_nan=False):
    format: int = Field(ge=FORMAT, le=FORMAT)
    size: tuple[_Side, _Side]
    focal: float
    centre: tuple[float, float]
    distortion: tuple[_Term, _Term, _Term]

    @model_validator(mode="after")
    def _in_pixels(self) -> Self:
        if not 0.05 < self.focal / max(self.size) < 100:
            raise ValueError("focal should be in pixels")
        if not all(0 < at < side for at, side in zip(self.centre, self.size, strict=True)):
            raise ValueError("centre should be inside the picture")
        return self


def lens_path(folder: Path, name: str) -> Path:
    """Only a name's letters and digits count, so no name can reach outside the folder."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    stem = "-".join(words)[:60] or "camera"
    if re.fullmatch(r"aux|con|nul|prn|(com|lpt)\d", stem):  # Windows takes these for devices
        stem += "-camera"
    return folder / f"{stem}{_SUFFIX}"


def save_lens(folder: Path, name: str, lens: Lens) -> Path:
    path = lens_path(folder, name)
    _content(path)  # a newer file is not written over
    draft = path.with_suffix(".draft")
    try:
        draft.write_text(json.dumps({"format": FORMAT, **asdict(lens)}, indent=2) + "\n", encoding="utf-8")
        draft.replace(path)
    except OSError as problem:
        raise PictureError(f"{path} can't be written: {problem.strerror}. Check the disk.") from None
    return path


def load_lens(folder: Path, name: str) -> Lens:
    path = lens_path(folder, name)
    if not path.is_file():
        saved = sorted(each.name.removesuffix(_SUFFIX) for each in folder.glob(f"*{_SUFFIX}"))
        raise PictureError(
            f'No lens named "{name}" is saved on this computer (saved: {", ".join(saved) or "none"}). '
            "Make it with `vedette calibrate`, or leave `lens` out of the set-up file."
        )
    fault = "it is not a lens file's JSON"
    if content := _content(path):
        try:
            stored = _LensFile.model_validate_json(json.dumps(content))
            return Lens(stored.size, stored.focal, stored.centre, stored.distortion)
        except ValidationError as problem:
            error = problem.errors()[0]
            fault = ": ".join([*map(str, error["loc"][:1]), error["msg"].removeprefix("Value error, ")])
    raise PictureError(f"{path} is damaged ({fault}). Make it again with `vedette calibrate`, or delete it.")


def _content(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or past reading. A newer format is refused."""
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MOST_BYTES))
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(content, dict):
        return {}
    if isinstance(version := content.get("format"), int) and version > FORMAT:
        raise PictureError(f"{path} was made by a newer Vedette (format {version}). Upgrade to use it.")
    return content
