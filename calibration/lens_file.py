"""Saved lenses: one small JSON file for each camera, found by the camera's name."""

import json
import math
import re
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Any

from calibration.camera import Lens
from calibration.errors import PictureError

FORMAT = 1
_SUFFIX = ".lens.json"
_MOST_BYTES = 10_000


def lens_path(folder: Path, name: str) -> Path:
    """Only a name's letters and digits count, so no name can reach outside the folder."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return folder / f"{'-'.join(words)[:60] or 'camera'}{_SUFFIX}"


def lens_names(folder: Path) -> list[str]:
    return sorted(path.name.removesuffix(_SUFFIX) for path in folder.glob(f"*{_SUFFIX}"))


def save_lens(folder: Path, name: str, lens: Lens) -> Path:
    path = lens_path(folder, name)
    if path.exists():
        _refuse_newer(path, _content(path))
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
        saved = ", ".join(lens_names(folder)) or "none"
        raise PictureError(
            f'No lens named "{name}" is saved on this computer (saved: {saved}). '
            "Make it with `vedette calibrate`, or leave `lens` out of the set-up file."
        )
    content = _content(path)
    _refuse_newer(path, content)
    try:
        width, height = (int(value) for value in content["size"])
        focal, (x, y) = float(content["focal"]), (float(value) for value in content["centre"])
        k1, k2, k3 = (float(value) for value in content["distortion"])
        sound = content["format"] == FORMAT and 0 < x < width and 0 < y < height and 0 < focal < math.inf
        if sound and math.isfinite(k1 + k2 + k3):
            return Lens((width, height), focal, (x, y), (k1, k2, k3))
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise PictureError(f"{path} is damaged. Make it again with `vedette calibrate`, or delete it.")


def _content(path: Path) -> dict[str, Any]:
    """Empty if the file is past reading."""
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MOST_BYTES))
    except (OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def _refuse_newer(path: Path, content: dict[str, Any]) -> None:
    version = content.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise PictureError(f"{path} was made by a newer Vedette (format {version}). Upgrade to use it.")
