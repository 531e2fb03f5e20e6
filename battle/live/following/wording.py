"""What a seat is shown of the moves that are being made, and of the one just booked."""

from battle.live.following.findings import Booking, Finding
from battle.live.wire import BookedMove, MoveOffer, TableMove, Wait
from rules.kit.actions import ToMove
from rules.kit.orders import trail
from rules.prompts import MoveLength
from rules.story import UMPIRE
from rules.words import count, inches

_WAITS: dict[Wait, str] = {
    "dice": "It takes a roll.",
    "secret": "It may bring a secret to light.",
    "turn": "It ends this side's turn.",
    "charge": "It is in contact.",
    "choice": "Which is it?",
}


def table_move(found: Finding, name: str, seat: str) -> TableMove:
    shift, check, length = found.shift, found.check, found.check.length
    if found.stage == "fault":
        far = length is not None and length.over > 0
        text = (
            f"{inches(length.over, 1 if length.over >= 0.1 else 2)} too far."
            if length and far
            else check.text
        )
        detail, drawn = (check.spent or check.text) if far else "", check.marks
    else:
        unseen = f"The camera can't see {count(len(shift.guessed), 'stand')}." if shift.guessed else ""
        text = (check.ok and check.spent) or _measured(length)
        detail = _WAITS[found.wait] if found.wait else unseen
        drawn = [mark for mark in check.marks if mark.purpose == "trail"]
        drawn = drawn or trail(shift.starts, shift.after, inches(shift.distance, 1))
    may_book = seat == UMPIRE or (seat == found.by and found.stage != "fault")
    return TableMove(
        unit=shift.unit,
        name=name,
        by=found.by,
        stage="moving" if found.stage == "ready" else found.stage,
        length=length,
        text=text,
        detail=detail,
        wait=found.wait,
        offers=[
            MoveOffer(key=booking.action.key, label=booking.action.label)
            for booking in found.bookings
            if booking.action and may_book
        ],
        marks=drawn,
    )


def booked_move(number: int, unit: str, name: str, booking: Booking, adjusted: bool) -> BookedMove:
    action, length = booking.action, booking.length
    assert action is not None
    moved = isinstance(action.intent, ToMove) and length
    text = (booking.spent or _measured(length)) if moved else f"{action.label}."
    return BookedMove(
        number=number, unit=unit, name=name, by=action.by, text=text, length=length, adjusted=adjusted
    )


def _measured(length: MoveLength | None) -> str:
    if length is None:
        return ""
    of = "" if length.allowance is None else f" of {inches(round(length.allowance, 1))}"
    return f"{inches(length.distance, 1)}{of}."
