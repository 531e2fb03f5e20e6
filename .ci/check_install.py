"""Installs Vedette's wheel in a clean environment outside the checkout, and uses it as a club would.

`linux` takes the fallback detector and the oldest OpenCV allowed, as an Intel Mac does, and runs the tag tests
on them too. `windows` runs Windows' own Python and wheels under Wine.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
NIGHT = PROJECT / ".ci/club_night.py"
TAG_TESTS = ["tests/calibration/test_tags.py", "tests/vision/tags", "tests/vision/test_locate.py"]
UV = [os.environ["UV"], "--quiet"]


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, check=True, cwd=cwd)


def linux(wheel: Path) -> None:
    oldest = re.search(r"opencv-python-headless>=([\d.]+)", (PROJECT / "pyproject.toml").read_text())[1]
    python = Path("env/bin/python").absolute()
    run(*UV, "venv", "--python", sys.executable, "env")
    extras = [f"opencv-python-headless=={oldest}", "pyapriltags", "pytest", "pytest-xdist", "hypothesis"]
    run(*UV, "pip", "install", "--python", python, "--only-binary", ":all:", wheel, *extras)
    run(*UV, "pip", "uninstall", "--python", python, "pupil-apriltags")
    run(python, NIGHT)
    run(python, "-m", "pytest", "-q", *TAG_TESTS, cwd=PROJECT)


def windows(wheel: Path) -> None:
    home = Path("python").absolute()
    run("micromamba", "create", "-qy", "-p", home, "--platform", "win-64", "-c", "conda-forge", "python=3.12")
    target = [
        "--python-platform",
        "x86_64-pc-windows-msvc",
        "--python-version",
        "3.12",
        "--only-binary",
        ":all:",
    ]
    run(*UV, "pip", "install", "--target", home / "Lib/site-packages", *target, wheel)
    # Wine 8 has no working WMI, and lacks the one function that Rust's wheels take random numbers from.
    (home / "DLLs/_wmi.pyd").unlink()
    Path("random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", home / "bcryptprimitives.dll", "random.def")
    os.environ.update(
        WINEPREFIX=str(Path("wine").absolute()),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b",
        WINEPATH=str(home / "Library/bin"),
    )
    run("wine", "winecfg", "-v", "win10")
    # Python needs pipes there, and Wine's server would hold them open until it is stopped.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        ["wine", home / "python.exe", NIGHT], text=True, errors="replace", **pipes
    ) as night:
        try:
            night.wait(timeout=1200)
        finally:
            subprocess.run(["wineserver", "--kill"])
            print(night.stdout.read())
    sys.exit(night.returncode)


if __name__ == "__main__":
    check = {"linux": linux, "windows": windows}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(*UV, "build", "--wheel", "--out-dir", scratch, PROJECT)
        check(next(Path(scratch).glob("*.whl")))
