"""A set-up's printed sheets: a card for every anchor and a holder for every stand's tags."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from battle.files import write_output
from battle.setup.faults import suggestion
from battle.setup.model import Setup, StandEntry
from calibration.mounts import standard_mounting
from calibration.sheets.cards import anchor_card
from calibration.sheets.holders import holders
from calibration.sheets.pages import lay_out, pdf, room_on
from calibration.sheets.pen import printable
from calibration.sheets.piece import Piece, Tag
from calibration.sheets.stands import StandTag, TaggedStand
from calibration.tags import family_named
from rules.errors import Refused

MOST_SPARES = 200


@dataclass(frozen=True)
class Choice:
    """Which of a set-up's cards and holders to print."""

    only: Sequence[str] = ()  # if any: units by name or id, stands by id, or tags by number
    spare_stands: bool = True
    anchors: bool = True
    tags: bool = True

    def of(self, setup: Setup) -> Setup:
        if self.only:
            return _only(setup, self.only)
        parts = {"anchors": self.anchors, "units": self.tags, "spares": self.tags and self.spare_stands}
        return setup.model_copy(update={part: [] for part, wanted in parts.items() if not wanted})


ALL = Choice()


def sheets(
    setup: Setup | None,
    paper: str = "a4",
    spares: int = 0,
    board: bool = False,
    tint: str = "khaki",
    choice: Choice = ALL,
) -> bytes:
    """The PDF. `spares` adds holders with unused ids, to the set-up's commonest design."""
    paper = paper.strip().lower()
    pieces = cut_outs(setup, paper, spares, choice) if setup else []
    if (spares or choice.only) and not setup:
        raise Refused("Tags are cut to fit a set-up's stands. Name a set-up file too.")
    if not pieces and not board:
        raise Refused(
            "There is nothing to print. Give a set-up with anchors or tags, or ask for the lens board."
        )
    return pdf(
        lay_out(pieces, paper), setup.table.tag_family if setup else "", paper, board, tint.strip().lower()
    )


def _only(setup: Setup, wanted: Sequence[str]) -> Setup:
    tags: dict[str, list[int]] = {}
    for unit in setup.units:
        for key in {unit.name, unit.id} - {""}:
            tags.setdefault(key, []).extend(tag.id for stand in unit.stands for tag in stand.tags)
    tags = {stand.id: [tag.id for tag in stand.tags] for stand in setup.stands} | tags
    numbers = [*(anchor.tag for anchor in setup.anchors), *(t.id for s in setup.stands for t in s.tags)]
    tags = {str(number): [number] for number in numbers} | tags
    for key in wanted:
        if key not in tags:
            raise Refused(f'There is no unit, stand or tag "{key}" to print. {suggestion(key, tags)}')
        if not tags[key]:
            raise Refused(f'"{key}" carries no tag, so it has nothing to print. Name its unit, or another.')
    kept = {number for key in wanted for number in tags[key]}

    def bare(stands: list[StandEntry]) -> list[StandEntry]:
        return [s if kept & {tag.id for tag in s.tags} else s.model_copy(update={"tags": []}) for s in stands]

    units = [unit.model_copy(update={"stands": bare(unit.stands)}) for unit in setup.units]
    anchors = [anchor for anchor in setup.anchors if anchor.tag in kept]
    return setup.model_copy(update={"units": units, "spares": bare(setup.spares), "anchors": anchors})


def save_sheets(content: bytes, path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise Refused(f"{path} is not a PDF's name, so it was left alone. Give one that ends in .pdf.")
    write_output(path, content)


def cut_outs(setup: Setup, paper: str, spares: int = 0, choice: Choice = ALL) -> list[Piece]:
    family, room, chosen = setup.table.tag_family, room_on(paper), choice.of(setup)
    cards = [anchor_card(anchor, setup.table.size, family) for anchor in chosen.roster().anchors]
    stands = tagged_stands(chosen) + _spares(setup, spares)
    return cards + [piece for stand in stands for piece in holders(stand, family, room)]


def tagged_stands(setup: Setup) -> list[TaggedStand]:
    stands = [
        _tagged(
            _legible(unit.name, unit.id, f"Unit {number}"),
            stand,
            f"stand {index} of {len(unit.stands)}" if len(unit.stands) > 1 else "",
        )
        for number, unit in enumerate(setup.units, 1)
        for index, stand in enumerate(unit.stands, 1)
    ]
    return [stand for stand in stands + [_tagged("Spare", stand) for stand in setup.spares] if stand.tags]


def _legible(*names: str) -> str:
    """The first that can be printed. An id is more use than a row of boxes, or a name set backwards."""
    return next(name for name in names if name and printable(name))


def _tagged(name: str, entry: StandEntry, which: str = "") -> TaggedStand:
    tags = (StandTag(Tag(t.id, t.size, t.at, t.turn), t.height, t.mount) for t in entry.tags)
    stand = entry.stand()
    return TaggedStand(
        name, _legible(entry.id, name), stand.size, stand.round or stand.oval, tuple(tags), which
    )


def _spares(setup: Setup, count: int) -> list[TaggedStand]:
    family, stands = setup.table.tag_family, tagged_stands(setup)
    used = {anchor.tag for anchor in setup.anchors} | {each.tag.id for stand in stands for each in stand.tags}
    # From the top down, since stands added later take the lowest free ids.
    free = [tag for tag in reversed(range(family_named(family).count)) if tag not in used][:MOST_SPARES]
    if not 0 <= count <= len(free):
        raise Refused(f"{count} spare tags can't be printed. Ask for 0 to {len(free)}.")
    designs = Counter(_blank(stand, 0) for stand in stands).most_common(1)
    label = StandTag(Tag(0, 1.0, standard_mounting("label", 1.0, 1.0, family).at), style="label")
    design = designs[0][0] if designs else TaggedStand("", "", (1.0, 1.0), False, (label,))
    return [_blank(design, tag) for tag in sorted(free[:count])]


def _blank(stand: TaggedStand, tag: int) -> TaggedStand:
    first = stand.tags[0]
    return replace(
        stand, unit="Spare", id=f"tag {tag}", which="", tags=(replace(first, tag=replace(first.tag, id=tag)),)
    )
