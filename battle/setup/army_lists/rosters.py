"""BattleScribe and New Recruit rosters: XML in a .ros, or that zipped in a .rosz."""

import io
import zipfile
import zlib
from xml.etree.ElementTree import ParseError, XMLParser

from battle.setup.army_lists.model import ArmyList, ListSoFar
from rules.errors import Refused

MOST_BYTES = 20_000_000  # of XML, zipped or not
MOST_DEPTH = 100
_AGAIN = "Export it again as a .ros or .rosz."


def unzipped(content: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            rosters = [
                each
                for each in archive.infolist()
                if each.filename.lower().endswith(".ros") and not each.filename.startswith("__MACOSX/")
            ]
            if len(rosters) != 1:
                raise Refused(
                    f"{name} holds {len(rosters)} rosters, and should hold one. If it is a spreadsheet, save it as CSV."
                )
            # Only these two can be unpacked a part at a time.
            if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refused(f"{name} is packed in an unusual way. {_AGAIN}")
            with archive.open(rosters[0]) as file:
                return file.read(MOST_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refused(f"{name} is damaged or locked with a password. {_AGAIN}") from None


def read_roster(content: bytes, name: str) -> ArmyList:
    if len(content) > MOST_BYTES:
        raise Refused(
            f"{name} unpacks to over {MOST_BYTES // 1_000_000} MB, far more than any roster. {_AGAIN}"
        )
    army = ListSoFar(name)
    parser = XMLParser(target=_Selections(name, army))
    try:
        parser.feed(content)
        parser.close()
    except (ParseError, LookupError, ValueError) as problem:
        raise Refused(f"{name} is not valid XML: {str(problem)[:100]}. {_AGAIN}") from None
    return army.finished("Add some to the roster, and export it again.")


class _Selections:
    """Each selection that a force holds directly is a unit, if there are models in it. The rest are options."""

    def __init__(self, file: str, army: ListSoFar) -> None:
        self._file, self._army = file, army
        self._open: list[str] = []
        self._unit: dict[str, str] = {}
        self._models = 0

    def doctype(self, *_: object) -> None:
        """A document type can define entities, which grow without bound or name other files."""
        raise Refused(f"{self._file} declares a document type, which no roster does. {_AGAIN}")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if not self._open and tag != "roster":
            raise Refused(
                f'{self._file} is a "{tag[:40]}" file, not a roster. Export your own list as a .ros.'
            )
        if len(self._open) == MOST_DEPTH:
            raise Refused(f"{self._file} is nested over {MOST_DEPTH} deep, which no roster is. {_AGAIN}")
        if tag == "selection":
            if tag not in self._open:
                self._unit, self._models = attributes, 0
            if attributes.get("type") == "model":
                self._models += self._number(attributes)
        self._open.append(tag)

    def end(self, _: str) -> None:
        if self._open.pop() != "selection" or "selection" in self._open:
            return
        # Some games give a lone character no model of its own.
        if figures := self._models or (self._number(self._unit) if self._unit.get("type") == "unit" else 0):
            name = self._unit.get("customName", "").strip() or self._unit.get("name", "")
            self._army.add(f'"{name[:40]}"', name, figures=figures)

    def _number(self, attributes: dict[str, str]) -> int:
        number = attributes.get("number", "1").strip()
        if not (number.isdecimal() and len(number) < 10):
            raise Refused(f'{self._file} has "{number[:20]}" where a number of models should be. {_AGAIN}')
        return int(number)
