"""Checks that what each platform would install comes as wheels, so that no club needs a compiler."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_31",
    "aarch64-manylinux_2_31",
)
PYTHONS = ("3.11", "3.13")  # the oldest and the newest allowed


def uv(*arguments: str, given: str = "") -> str:
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(
        [os.environ["UV"], "--quiet", *arguments],
        input=given,
        capture_output=True,
        text=True,
        cwd=PROJECT,
        env=settings,
    )
    if done.returncode:
        sys.exit(f"uv {' '.join(arguments)} failed:\n{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    # An installer takes the newest version even if that means building it, so versions are chosen first.
    locked = uv("export", "--no-hashes", "--no-emit-project")
    for platform in PLATFORMS:
        for python in PYTHONS:
            resolve = "pip", "compile", "--python-platform", platform, "--python-version", python
            for versions in (uv(*resolve, "pyproject.toml"), locked):
                uv(*resolve, "--only-binary", ":all:", "-", given=versions)
        print(f"{platform}: wheels only, on Python {' and '.join(PYTHONS)}.")
