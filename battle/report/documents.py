"""The forms that a report takes. Users' names stay text in each."""

import base64
import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from battle.report.contents import Illustration, gather, time_of_day
from battle.saved.entries import Told
from battle.saved.saved_game import SavedGame
from battle.saved.turns import actions_played
from rules.errors import Refused
from rules.story import PUBLIC

Form = Literal["html", "markdown", "json", "csv"]
LOG_FORMAT = 1


@dataclass(frozen=True)
class Document:
    name: str  # safe as a file's name
    media_type: str
    content: bytes


def report(game: str | Path, form: Form = "html") -> Document:
    """A saved game's report. It holds no secret until the game is over. Markdown comes zipped with its pictures."""
    if form not in get_args(Form):
        raise Refused(f'A report can\'t be "{form}". Use one of: {", ".join(get_args(Form))}.')
    with SavedGame(Path(game)) as saved_game:
        stem = re.sub(r"\W+", "-", saved_game.title).strip("-")[:60].lower() or "battle"
        if form == "json":
            log = {
                "format": LOG_FORMAT,
                "title": saved_game.title,
                "rules": saved_game.rules.key,
                "log": _log(saved_game),
            }
            return Document(
                f"{stem}-log.json", "application/json", json.dumps(log, ensure_ascii=False, indent=1).encode()
            )
        if form == "csv":
            return Document(f"{stem}-log.csv", "text/csv", _spreadsheet(_log(saved_game)))
        contents = gather(saved_game)
    if form == "html":
        page = _templates(autoescape=True).get_template("report.html.jinja").render(vars(contents))
        return Document(f"{stem}-report.html", "text/html", page.encode())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as folder:
        folder.writestr(
            "report.md", _templates(finalize=_markdown).get_template("report.md.jinja").render(vars(contents))
        )
        for picture in contents.pictures:
            folder.writestr(picture.name, picture.content)
    return Document(f"{stem}-report.zip", "application/zip", packed.getvalue())


def _templates(**escaping: Any) -> Environment:
    loader = PackageLoader("battle.report", "templates")
    templates = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, **escaping
    )
    templates.filters |= {"embedded": _embedded, "time_of_day": time_of_day}
    return templates


def _embedded(picture: Illustration) -> str:
    kind = "png" if picture.name.endswith(".png") else "jpeg"  # Windows' registry can mislead `mimetypes`
    return f"data:image/{kind};base64,{base64.b64encode(picture.content).decode()}"


def _markdown(value: object) -> str:
    """Entities are the escape that every forum's Markdown and HTML agree on."""
    text = re.sub(r"[\\`*_\[\]<>|&#~$@]|:(?=//)", lambda found: f"&#{ord(found[0])};", str(value))
    return re.sub(r"^(\d*)([-+=.)])(?=\s|$|[-=])", r"\1\\\2", text)


def _log(saved_game: SavedGame) -> list[dict[str, Any]]:
    seat = saved_game.reader(PUBLIC)
    lines = [
        (turn, line)
        for action in actions_played(saved_game, seat)
        for turn, told in action.told.items()
        for line in told
    ]
    lines += [
        (v.turn, Told(text=saved_game.worded(v.sentence), topic="verdict", time=v.time))
        for v, _ in saved_game.verdicts()
    ]
    return [
        {
            "time": datetime.fromtimestamp(line.time, UTC).isoformat(timespec="seconds"),
            "turn": turn,
            "topic": line.topic,
            "text": line.text,
            "rule": line.rule,
            "rulings": line.rulings,
            "house": line.house,
            "dice": [f"d{die.sides}={die.score}" for die in line.dice],
            "units": line.units,
        }
        for turn, line in sorted(lines, key=lambda found: found[1].time)
    ]


def _spreadsheet(log: list[dict[str, Any]]) -> bytes:
    sheet = io.StringIO()
    rows = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    rows.writerow(["time", "turn", "topic", "text", "rule", "rulings", "house", "dice", "units"])
    for line in log:
        cells = [
            " / ".join(map(str, value)) if isinstance(value, list) else str(value) for value in line.values()
        ]
        # A spreadsheet would run a cell that starts like a formula.
        rows.writerow(
            f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell for cell in cells
        )
    return sheet.getvalue().encode("utf-8-sig")  # Excel reads accents only after a byte-order mark
