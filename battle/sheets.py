"""A set-up's printed sheets: a card for every anchor and a holder for every stand's tags."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from battle.files import write_output
from battle.setup.model import Setup, StandEntry
from calibration.mounts import standard_mounting
from calibration.sheets.cards import anchor_card
from calibration.sheets.holders import StandTag, TaggedStand, holders
from calibration.sheets.pages import lay_out, pdf, room_on
from calibration.sheets.pen import printable
from calibration.sheets.piece import Piece, Tag
from calibration.tags import family_named
from rules.errors import Refused

MOST_SPARES = 200


def sheets(setup: Setup | None, paper: str = "a4", spares: int = 0, board: bool = False) -> bytes:
    """The PDF. `spares` adds holders with unused ids, to the set-up's commonest design."""
    paper = paper.strip().lower()
    pieces = cut_outs(setup, paper, spares) if setup else []
    if spares and not setup:
        raise Refused("Spare tags are cut to fit a set-up's stands. Name a set-up file too.")
    if not pieces and not board:
        raise Refused(
            "There is nothing to print. Give a set-up with anchors or tags, or ask for the lens board."
        )
    return pdf(lay_out(pieces, paper), setup.table.tag_family if setup else "", paper, board)


def save_sheets(content: bytes, path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise Refused(f"{path} is not a PDF's name, so it was left alone. Give one that ends in .pdf.")
    write_output(path, content)


def cut_outs(setup: Setup, paper: str, spares: int = 0) -> list[Piece]:
    family, room = setup.table.tag_family, room_on(paper)
    stands = [
        _tagged(_legible(unit.name, unit.id, f"Unit {number}"), stand)
        for number, unit in enumerate(setup.units, 1)
        for stand in unit.stands
    ]
    stands += [_tagged("Spare", stand) for stand in setup.spares]
    stands += _spares(setup, stands, spares)
    cards = [anchor_card(anchor, setup.table.size, family) for anchor in setup.roster().anchors]
    pieces = [piece for stand in stands for piece in holders(stand, family, room)]
    return cards + sorted(pieces, key=lambda piece: piece.kind)  # rows of like height waste less card


def _legible(*names: str) -> str:
    """The first that can be printed. An id is more use than a row of boxes, or a name set backwards."""
    return next(name for name in names if name and printable(name))


def _tagged(name: str, entry: StandEntry) -> TaggedStand:
    tags = (StandTag(Tag(t.id, t.size, t.at, t.turn), t.height, t.mount == "sabot") for t in entry.tags)
    stand = entry.stand()
    return TaggedStand(name, _legible(entry.id, name), stand.size, stand.round, tuple(tags))


def _spares(setup: Setup, stands: list[TaggedStand], count: int) -> list[TaggedStand]:
    family = setup.table.tag_family
    used = {anchor.tag for anchor in setup.anchors} | {each.tag.id for stand in stands for each in stand.tags}
    # From the top down, since stands added later take the lowest free ids.
    free = [tag for tag in reversed(range(family_named(family).count)) if tag not in used][:MOST_SPARES]
    if not 0 <= count <= len(free):
        raise Refused(f"{count} spare tags can't be printed. Ask for 0 to {len(free)}.")
    designs = Counter(_blank(stand, 0) for stand in stands if stand.tags).most_common(1)
    tab = StandTag(Tag(0, 1.0, standard_mounting("tab", 1.0, 1.0, family).at))
    design = designs[0][0] if designs else TaggedStand("", "", (1.0, 1.0), False, (tab,))
    return [_blank(design, tag) for tag in sorted(free[:count])]


def _blank(stand: TaggedStand, tag: int) -> TaggedStand:
    first = stand.tags[0]
    return replace(
        stand, unit="Spare", id=f"tag {tag}", tags=(replace(first, tag=replace(first.tag, id=tag)),)
    )
