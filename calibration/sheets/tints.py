"""The colours that labels and slim flags are printed in. Each is light enough for a tag to read on it."""

from typing import Literal

Tint = Literal["khaki", "green", "snow", "desert", "white"]

TINTS: dict[str, str] = {
    "khaki": "#c2b280",
    "green": "#9db674",
    "snow": "#e4eaf0",
    "desert": "#e3c796",
    "white": "#ffffff",
}
