"""Photos and notes that the players add to the present moment of a game."""

import time
from typing import Annotated

import cv2
import numpy as np
from pydantic import BaseModel, StringConstraints, TypeAdapter

from battle.overlay.illustration import encoded
from battle.saved.journal import Journal, NotFound
from rules.errors import NotYours, Refused
from rules.story import UMPIRE
from vision.sources import read_picture

MOST_REMARKS = 500
LONGEST_SIDE = 1920  # pixels
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=280)]


class Remark(BaseModel, frozen=True):
    id: int
    by: str  # a seat
    time: float
    entry: int  # the last action that had been finished
    text: str = ""
    picture: int | None = None  # its number in the journal


class RemarkView(BaseModel, frozen=True):
    id: int
    author: str
    text: str
    has_photo: bool


_REMARKS = TypeAdapter(list[Remark])


def read_remarks(journal: Journal) -> list[Remark]:
    with journal.reading():
        return _REMARKS.validate_json(journal.note("remarks", "[]"))


def kept_photo(photo: bytes) -> bytes:
    """Only its pixels, at a film's size. A phone also notes where each photo was taken."""
    pixels = read_picture(photo).colour()
    fit = min(1, LONGEST_SIDE / max(pixels.shape))
    return encoded(
        np.asarray(cv2.resize(pixels, None, fx=fit, fy=fit, interpolation=cv2.INTER_AREA), np.uint8)
    )


def add_remark(journal: Journal, seat: str, text: str = "", jpeg: bytes | None = None) -> Remark:
    remarks = read_remarks(journal)
    if not text and jpeg is None:
        raise Refused("The note is empty. Type a few words, or add a photo.")
    if len(remarks) >= MOST_REMARKS:
        raise Refused(f"A game keeps at most {MOST_REMARKS} photos and notes. Delete some first.")
    # Counted apart from the list, so that a deleted one's number is never another's.
    number = int(journal.note("remarks_made", "0")) + 1
    remark = Remark(
        id=number,
        by=seat,
        time=time.time(),
        entry=journal.record().head,
        text=text,
        picture=journal.add_picture(jpeg) if jpeg else None,
    )
    journal.set_note("remarks_made", str(number))
    _write(journal, [*remarks, remark])
    return remark


def delete_remark(journal: Journal, seat: str, number: int) -> None:
    remark = remark_numbered(journal, number)
    if seat not in (UMPIRE, remark.by):
        raise NotYours("Only the umpire, or the seat that added it, can delete that.")
    if remark.picture:
        journal.delete_picture(remark.picture)
    _write(journal, [other for other in read_remarks(journal) if other.id != number])


def remark_numbered(journal: Journal, number: int) -> Remark:
    if remark := next((each for each in read_remarks(journal) if each.id == number), None):
        return remark
    raise NotFound("That photo or note has been deleted.")


def _write(journal: Journal, remarks: list[Remark]) -> None:
    journal.set_note("remarks", _REMARKS.dump_json(remarks).decode())
