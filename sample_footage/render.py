# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["mitsuba>=3.9,<4", "scikit-image", "vedette"]
#
# [tool.uv.sources]
# vedette = { path = "..", editable = true }
# ///
"""Render a folder's stills and clip, with their truth: uv run sample_footage/render.py FOLDER [SHOT...]"""

import argparse
from pathlib import Path

from sample_footage.studio.shoot import Studio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds setup.toml and scene.toml")
    parser.add_argument("shots", nargs="*", help="names of cameras in scene.toml, or clip; all by default")
    parser.add_argument("--draft", action="store_true", help="half the size and few rays, for a quick look")
    parser.add_argument("--rays", type=int, default=13, help="for each pixel of a still")
    asked = parser.parse_args()
    studio = Studio(asked.folder, asked.draft)
    for shot in asked.shots or [*studio.scene["cameras"], *(["clip"] if "clip" in studio.scene else [])]:
        if shot == "clip":
            studio.clip()
        else:
            studio.still(shot, asked.rays)


if __name__ == "__main__":
    main()
