"""Builds the browser code into webui/static. Only those who change it need Node.

python -m webui.client.build           writes the wire types and the bundle
python -m webui.client.build --check   fails on a stale bundle, a type error or unformatted code
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from webui.app import STATIC, create_app
from webui.open_games import OpenGames

CLIENT = Path(__file__).parent


def run(program: str, *arguments: str, given: str = "") -> None:
    found = shutil.which(program) or sys.exit(f"{program} was not found. Install Node 20 or later.")
    if subprocess.run([found, *arguments], cwd=CLIENT, input=given, encoding="utf-8").returncode:
        sys.exit(f"{program} {' '.join(arguments)} failed.")


def stale_files(folder: Path) -> list[Path]:
    """Builds into a folder, and lists what differs from the files that are served."""
    run("node", "bundle.mjs", str(folder), given=json.dumps(create_app(OpenGames()).openapi()))
    served = {file: STATIC / file.name for file in sorted(folder.iterdir())}
    return [new for new, old in served.items() if not old.exists() or old.read_bytes() != new.read_bytes()]


def main(check: bool) -> None:
    with (
        FileLock(CLIENT / ".build.lock"),
        tempfile.TemporaryDirectory(dir=CLIENT, prefix=".build-") as folder,
    ):
        if not (CLIENT / "node_modules").exists():
            run("npm", "ci", "--ignore-scripts")
        stale = stale_files(Path(folder))
        if not check:
            for file in stale:
                file.replace(STATIC / file.name)
            return
        run("npm", "exec", "--no", "--", "tsc")
        run("npm", "exec", "--no", "--", "prettier", "--check", "src", "tests", "bundle.mjs")
        if stale:
            names = ", ".join(file.name for file in stale)
            sys.exit(f"webui/static is stale ({names}). Run: python -m webui.client.build")


if __name__ == "__main__":
    main(check="--check" in sys.argv[1:])
