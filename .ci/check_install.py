"""Installs Vedette in a clean environment outside the checkout, and uses it as a club would.

With no arguments it checks a wheel on this Python. `--git` installs from the last commit instead.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
UV = os.environ.get("UV") or shutil.which("uv") or "uv"


def install(folder: Path, python: str, from_git: bool) -> Path:
    """Gives the new environment's folder of programs."""
    subprocess.run([UV, "venv", "--quiet", "--python", python, folder / "env"], check=True, cwd=folder)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    if from_git:
        subprocess.run([programs / "python", "-m", "ensurepip"], check=True, capture_output=True)
        subprocess.run(
            [programs / "python", "-m", "pip", "install", "--quiet", f"git+{PROJECT.as_uri()}"], check=True
        )
    else:
        subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, PROJECT], check=True)
        wheel = next(folder.glob("*.whl"))
        subprocess.run(
            [UV, "pip", "install", "--quiet", "--python", folder / "env", wheel], check=True, cwd=folder
        )
    return programs


def use(folder: Path, programs: Path) -> None:
    os.chdir(folder)
    os.environ["VEDETTE_DATA"] = str(folder / "data")
    vedette, sample = programs / "vedette", next(folder.rglob("site-packages/sample_footage/retreat"))
    subprocess.run([vedette, "print", sample / "setup.toml", "-o", "sheets.pdf"], check=True)
    assert Path("sheets.pdf").read_bytes().startswith(b"%PDF")
    subprocess.run(
        [vedette, "film", sample / "setup.toml", sample / "clip.mp4", "-o", "film.mp4"], check=True
    )
    assert Path("film.mp4").stat().st_size > 100_000
    with subprocess.Popen(
        [vedette, "demo", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            site, game = next(
                filter(None, (re.search(r"(http://\S+)/game/(\S+)", line) for line in demo.stdout))
            ).groups()
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            assert b"app.js" in fetch(f"{site}/game/{game}").read()
            assert len(fetch(f"{site}/static/app.js").read()) > 10_000
            stands = json.load(fetch(f"{site}/api/games/{game}/view"))["stands"]
            assert any(stand["state"] == "seen" for stand in stands)
        finally:
            demo.terminate()
    os.chdir(PROJECT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--git", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        use(Path(scratch), install(Path(scratch), given.python, given.git))
    print("The installed Vedette printed sheets, made a film and ran the demo.")
