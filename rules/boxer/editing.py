"""The roster as counters, which the umpire may correct."""

from functools import cache

from rules.ask import Ask
from rules.boxer import losses, sequence
from rules.boxer.charts import QUALITIES
from rules.boxer.forces import FORMATIONS
from rules.boxer.formations import allowed, front_first, reform
from rules.boxer.hiding import reveal
from rules.boxer.state import Game, Leader, Troops
from rules.offers import Counter
from rules.prompts import Check, Proposal
from rules.table.pieces import Place

_NO_YES = ("No", "Yes")
_OWN_LEADER = ("None", *(quality.title() for quality in QUALITIES))


@cache
def _named(key: str, label: str, value: int, words: tuple[str, ...], shown: bool = False) -> Counter:
    return Counter(key=key, label=label, value=value, most=len(words) - 1, words=list(words), shown=shown)


@cache
def _counted(key: str, label: str, value: int, most: int, shown: bool = True) -> Counter:
    return Counter(key=key, label=label, value=value, most=most, shown=shown)


def counters(state: Game, unit: Troops) -> list[Counter]:
    most = unit.full if unit.gun else len(state.table.all_of(unit.id)) * state.per_tray(unit)
    found = [
        _counted("stands", "Crew stands" if unit.gun else "Stands", unit.stands, most),
        _counted("boxes", "Boxes", unit.boxes, 99),
    ]
    for key, label, quality in (
        ("officer", "Leader" if unit.boxers else "Officer", unit.officer),
        ("nco", "NCO", unit.nco),
    ):
        shown = bool(quality) or not (unit.gun or (unit.boxers and key == "nco"))
        found.append(_named(key, label, QUALITIES.index(quality) + 1 if quality else 0, _OWN_LEADER, shown))
    if unit.gun:
        flags = ["suppressed", "damaged", *["limbered"] * unit.limber]
    else:
        flags = ["pinned", *["prone"] * unit.on_foot]
        most = state.charts.organisation.most_disorder
        found.append(_counted("disorder", "Disordered", unit.disorder, most, shown=False))
        choices = allowed(unit)
        found.append(
            _named(
                "formation", "Formation", choices.index(unit.formation), tuple(FORMATIONS[f] for f in choices)
            )
        )
    return found + [
        _named(key, key.title(), getattr(unit, key), _NO_YES) for key in flags + ["hidden"] * unit.hidden
    ]


def leader_counters(leader: Leader) -> list[Counter]:
    return [
        _named("quality", "Quality", QUALITIES.index(leader.quality), _OWN_LEADER[1:]),
        _named("lost", "Lost", bool(leader.fate), _NO_YES),
    ]


def edit(state: Game, owner: str, key: str, value: int, ask: Ask) -> None:
    piece = state.leaders.get(owner) or state.troops[owner]
    offered = leader_counters(piece) if isinstance(piece, Leader) else counters(state, piece)
    counter = next(each for each in offered if each.key == key)
    before, now = (counter.words[each] if counter.words else each for each in (counter.value, value))
    ask.say(
        f"The umpire changes {piece.name}. {counter.label}: {now}, was {before}.",
        "umpire",
        units=[owner],
        only=[piece.side] if isinstance(piece, Troops) and piece.hidden else None,
    )
    if isinstance(piece, Leader):
        _edit_leader(state, ask, piece, key, value)
    else:
        _edit_unit(state, ask, piece, key, value)
    sequence.carry_on(state, ask)


def _edit_leader(state: Game, ask: Ask, leader: Leader, key: str, value: int) -> None:
    if key == "quality":
        leader.quality = QUALITIES[value]
    elif value and not leader.fate:
        losses.lose_leader(state, ask, leader, "lost")
    elif not value and leader.fate:
        quality = leader.quality
        sequence.replace_leader(state, ask, leader)
        leader.quality = quality


def _edit_unit(state: Game, ask: Ask, unit: Troops, key: str, value: int) -> None:
    match key:
        case "stands":
            _set_stands(state, ask, unit, value)
        case "boxes":
            losses.spend(state, unit, unit.boxes - value)
        case "disorder":
            losses.disorder(state, unit, value - unit.disorder)
        case "pinned":
            losses.pin(state, unit, bool(value))
        case "officer" | "nco":
            setattr(unit, key, QUALITIES[value - 1] if value else None)
        case "formation":
            unit.formation = allowed(unit)[value]
            unit.prone &= unit.on_foot
        case "hidden":
            if not value:
                reveal(state, ask, unit, f"The umpire revealed {unit.name}.")
        case _:
            setattr(unit, key, bool(value))
            losses.disorder(state, unit, 0)


def _set_stands(state: Game, ask: Ask, unit: Troops, stands: int) -> None:
    unit.stands, unit.fate = stands, unit.fate if not stands else ""
    wanted = len(state.table.all_of(unit.id)) if unit.gun else state.trays_due(unit)
    if unit.hiding is not None and stands:
        unit.hiding = dict(list(unit.hiding.items())[:wanted])
        return
    lifted = [tray for tray in state.table.all_of(unit.id) if not tray.in_play]
    back = lifted[: max(wanted - len(state.table.all_of(unit.id)) + len(lifted), 0)]
    if back and not losses.finished(state, unit):
        trays = state.trays(unit)
        rear = front_first(trays)[-1].at if trays else Place(state.table.size[0] / 2, state.table.size[1] / 2)
        places = {t.id: Place(*rear.offset(0, -t.size[1] * (n + 1)), rear.facing) for n, t in enumerate(back)}
        text, proposal = (
            f"Put {', '.join(places)} back with {unit.name}.",
            Proposal(label="As shown", places=places),
        )
        ask.place(
            text,
            unit.side,
            back,
            [proposal],
            lambda down: Check(
                ok=len(down.stands) == len(back), text=f"{len(down.stands)} of {len(back)} are down."
            ),
        )
        reform(state, unit)
    losses.clear_away(state, ask, unit)
