"""The most that a source may ask of a laptop. Each is well above what a phone or webcam makes."""

from calibration.errors import PictureError

MOST_SOURCES = 8
PHOTO_BYTES = 100_000_000
PHOTO_PIXELS = 120_000_000
VIDEO_PIXELS = 36_000_000  # 8K
SHORTEST_SIDE = 32
LONGEST_SIDE = 32_000  # OpenCV resamples nothing larger


def check_size(name: str, width: int, height: int, most_pixels: int) -> None:
    said = f"{name} is {width}×{height} pixels"
    if width * height > most_pixels or max(width, height) > LONGEST_SIDE:
        raise PictureError(
            f"{said}. The limit is {most_pixels // 10**6} megapixels and {LONGEST_SIDE} a side: "
            "choose a lower resolution on the camera."
        )
    if min(width, height) < SHORTEST_SIDE:
        raise PictureError(f"{said}, too small to show a table. Use the camera's original, not a thumbnail.")
