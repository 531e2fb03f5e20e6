"""What a screen says aloud and captions: short phrases, made from the typed fields of a view."""

from collections.abc import Collection, Iterator

from battle.disputes.findings import WORDS
from battle.disputes.verdict import LENGTHS, Verdict
from battle.live.wire import Announcement, Chime, View
from battle.saved.entries import Told
from rules import spoken
from rules.lengths import Units, said
from rules.prompts import Prompt, Roll
from rules.story import Topic
from rules.words import capital, inches, listed

LINES = 12  # of the log. Where the app plays many shots at once, only the last are worth hearing.
_CHIMES: dict[Topic, Chime] = {"turn": "turn", "result": "turn"}


def aloud(public: View, doing: str, began: Collection[float]) -> list[Announcement]:
    """From the public's view, whoever's screen speaks, since the whole table hears it.

    `doing` is whose go it is, even while another seat is asked something.
    `began` are the moments at which actions were declared.
    """
    found = [
        *_told(public, began),
        *_moved(public),
        *_labels(public),
        *_to_act(public, doing),
        *_asked(public),
    ]
    return [_worded(each, public.settings.units) for each in found]


def in_private(own: View) -> list[Announcement]:
    """A seat's secrets, for earphones."""
    found = [
        _line(line, number)
        for number, line in enumerate(own.log[-LINES:])
        if line.only is not None and _is_said(line)
    ]
    found += _asked(own) if own.prompt and own.prompt.secret else []
    return [_worded(each, own.settings.units).model_copy(update={"secret": True}) for each in found]


def _worded(announcement: Announcement, units: Units) -> Announcement:
    text = spoken.ordinals(said(announcement.text, lambda length: spoken.length(length, units)))
    return announcement.model_copy(update={"text": capital(text)})


def _is_said(line: Told) -> bool:
    return bool(line.brief) or not (line.minor or line.call is not None)


def _line(line: Told, number: int, lead: str = "") -> Announcement:
    text = lead + (line.brief or line.text)
    return Announcement(
        key=f"line {line.time} {number}", text=text, chime=_CHIMES.get(line.topic), time=line.time
    )


def _told(view: View, began: Collection[float]) -> Iterator[Announcement]:
    names = {card.id: card.name for card in view.summary.units}
    unnamed = set(began)  # a shot that asked for no dice has not been named yet
    for number, line in enumerate(view.log[-LINES:]):
        if line.verdict is not None:
            if view.verdict and view.verdict.id == line.verdict:
                yield _verdict(view.verdict)
        elif _is_said(line) and not _is_booked(view, line, began):
            units = []
            if line.topic == "fire" and line.brief and line.time in unnamed:
                unnamed.remove(line.time)
                units = [names[unit] for unit in line.units if unit in names]
            yield _line(line, number, f"{units[0]} at {units[-1]}. " if len(units) > 1 else "")


def _is_booked(view: View, line: Told, began: Collection[float]) -> bool:
    """A move that was booked from the table is said by its length. Adjusting one tells those after it again."""
    if not (view.settings.follow_moves and line.topic == "move" and line.marks):
        return False
    return line.time in began or bool(view.booked and view.booked.unit in line.units)


def _moved(view: View) -> Iterator[Announcement]:
    """Nothing is said of a move while it is being made."""
    if booked := view.booked:
        text = f"{inches(booked.length.distance, 1)}. Good." if booked.length else booked.text
        yield Announcement(key=f"booked {booked.number}", text=text, chime="good")
    for move in view.moves:
        key, length = f"{move.stage} {move.unit}", move.length
        if move.stage == "fault":
            text = f"{inches(length.over, 1)} too far." if length and length.over > 0 else move.text
            yield Announcement(key=key, text=text, chime="bad")
        elif move.stage == "waiting":
            far = f"{inches(length.distance, 1)}. " if length else ""
            yield Announcement(
                key=key, text=f"{far}Tap to {'charge' if move.wait == 'charge' else 'confirm'}."
            )
    if view.check and view.check.length and view.check.length.over > 0:
        yield Announcement(key="too far", text="Too far.", chime="bad")


def _labels(view: View) -> Iterator[Announcement]:
    names = {card.id: card.name for card in view.summary.units}
    for each in view.formations:
        if each.label_to:
            text = f"Put the label of {names[each.unit]} behind {each.label_at}."
            yield Announcement(key=f"label {view.turn} {each.label_to}", text=text)


def _to_act(view: View, doing: str) -> Iterator[Announcement]:
    if doing and view.turn and not view.result:
        yield Announcement(key=f"to act {view.turn} {doing}", text=_sentence(doing), chime="turn")


def _asked(view: View) -> Iterator[Announcement]:
    """Nothing that the computer is about to answer by itself."""
    if (prompt := view.prompt) and not (view.computer and view.computer.state == "playing"):
        chime: Chime | None = "dice" if isinstance(prompt, Roll) else None
        text = _question(prompt, view.firing_at)
        yield Announcement(key=f"asked {view.revision}", text=text, chime=chime)


def _question(prompt: Prompt, firing_at: str) -> str:
    """Such as "Fourth Line at Cossacks. Short range. Ten dice, fours." """
    if not isinstance(prompt, Roll):
        return prompt.text
    lead = [firing_at] if firing_at else []
    if not (prompt.brief or (lead and (prompt.needs or prompt.passing))):
        return " ".join(map(_sentence, [*lead, prompt.text]))
    again = f"reroll {listed(map(spoken.scores, prompt.again))}" if prompt.again else ""
    return " ".join(_sentence(part) for part in [*lead, prompt.brief, _dice(prompt), again] if part)


def _sentence(words: str) -> str:
    return capital(words) + ("" if words[-1] in ".?!" else ".")


def _dice(roll: Roll) -> str:
    if roll.needs:
        return spoken.dice_at(roll.needs, roll.sides)
    dice, passing = spoken.dice(roll.count, roll.sides), roll.passing
    if passing and passing[-1] - passing[0] == len(passing) - 1:
        if passing[0] > roll.count and passing[-1] == roll.count * roll.sides:
            return f"{dice}, {spoken.number(passing[0])} or more"
        if passing[0] == roll.count and passing[-1] < roll.count * roll.sides:
            return f"{dice}, {spoken.number(passing[-1])} or less"
    return f"{dice}, {spoken.plus(roll.plus)}" if roll.plus else dice


def _verdict(verdict: Verdict) -> Announcement:
    chimes: dict[str, Chime] = {"within": "good", "beyond": "bad"}
    return Announcement(
        key=f"verdict {verdict.id}",
        text=f"{_finding(verdict)}.",
        chime=chimes.get(verdict.outcome),
        time=verdict.time,
    )


def _finding(verdict: Verdict) -> str:
    """Such as "in range by a sixteenth"."""
    if verdict.outcome == "close":
        return verdict.answer
    if verdict.outcome == "measured":
        tape = verdict.evidence.tape
        return inches(verdict.measurement.distance if tape is None else tape, 2)
    yes, margin = verdict.outcome == "within", verdict.margin
    answer = WORDS[verdict.question][1 if yes else 2]
    if verdict.evidence.ruled is not None:
        return f"ruled {answer}"
    if verdict.close and verdict.evidence.tape is None:
        return f"a close call. {capital(answer)}" + (", by the die" if verdict.evidence.die else "")
    if not margin or (margin > 0) != yes:
        return answer
    if verdict.question == "arc":
        return f"{answer} by {spoken.count(round(abs(margin)), 'degree') if abs(margin) >= 1 else 'a hair'}"
    return (
        f"{answer} by {inches(abs(margin), 2 if abs(margin) < 1 else 1)}"
        if verdict.question in LENGTHS
        else answer
    )
