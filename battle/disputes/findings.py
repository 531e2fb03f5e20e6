"""How a measurement stands against a limit, and that in words."""

import math

from battle.disputes.verdict import Outcome
from battle.measuring import Measurement
from rules.offers import Limit
from rules.words import inches


def is_within(distance: float, limit: Limit) -> bool:
    """Ranges are read to a hundredth of an inch."""
    reading, bound = round(distance, 2), round(limit.inches, 2)
    return reading <= bound if limit.inclusive else reading < bound


def reading(distance: float, error: float, limit: Limit | None, *, exact: bool = False) -> str:
    """A length with its error, given a second decimal wherever one would blur the verdict."""
    blurred = limit is not None and abs(distance - limit.inches) < error + 0.25
    decimals = 2 if exact or blurred or 0 < error < 0.05 else 1
    return inches(distance, decimals, error=error)


def outcome(distance: float, error: float, limit: Limit | None) -> Outcome:
    """Judged on the figures as they are shown, so that the two can't disagree."""
    if limit is None:
        return "measured"
    shown, margin = round(distance, 2), _rounded_up(error, 2)
    if is_within(shown - margin, limit) != is_within(shown + margin, limit):
        return "close"
    return "within" if is_within(shown, limit) else "beyond"


def finding(result: Outcome, limit: Limit | None, how: str = "") -> str:
    if limit is None:
        return ""
    words = {"within": "Within", "beyond": "Beyond", "close": "Too close to call against"}[result]
    bound = ("" if limit.inclusive else "under ") + inches(limit.inches, exact=True)
    about = ", ".join(filter(None, (limit.name, limit.rule)))
    return f"{how} {words} the limit of {bound}{f' ({about})' if about else ''}.".strip()


def details(found: Measurement) -> list[str]:
    """Arc and sight, in words."""
    lines = []
    if found.bearing is not None:
        turn = round(found.bearing)
        lines.append(
            f"Bearing {abs(turn)}° to the {'right' if turn > 0 else 'left'}." if turn else "Dead ahead."
        )
    woods = f", through {inches(found.woods, 2)} of woods" if found.woods else ""
    close = " That is a close call." if found.sight_is_close else ""
    lines.append(f"Sight is {'clear' if found.clear else 'blocked'}{woods}.{close}")
    if found.unseen:
        lines.append(f"Not seen, so left out: {', '.join(found.unseen)}.")
    return lines


def _rounded_up(error: float, decimals: int) -> float:
    return float(math.ceil(round(error * 10**decimals, 6)) / 10**decimals)
