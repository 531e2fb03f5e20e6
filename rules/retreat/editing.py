"""The numbers in a unit's books, and the umpire's changes to them."""

from dataclasses import replace
from functools import lru_cache

from rules.ask import Ask
from rules.errors import Refused
from rules.offers import Counter
from rules.retreat import guns, sequence
from rules.retreat.casualties import clear_away
from rules.retreat.options import Round
from rules.retreat.state import FRENCH, Halt, Man, Retreat, Troops

LOADS: list[tuple[Round | None, bool]] = [
    (None, False),
    ("ball", False),
    ("canister", False),
    ("ball", True),
    ("canister", True),
]
HEALTH = ["unhurt", "wounded", "dead"]


_counter = lru_cache(maxsize=1024)(Counter)  # frozen, and the same few are wanted for every view


@lru_cache(maxsize=64)
def _switch(key: str, label: str, value: bool) -> Counter:
    return Counter(key=key, label=label, value=value, most=1, words=["no", "yes"], shown=False)


def counters(state: Retreat, unit: Troops) -> list[Counter]:
    if unit.fate not in (None, "escaped"):
        return []
    found, chart = [], state.charts.morale
    if unit.holds_chips and unit.living:
        found.append(_counter(key="chips", label="Chips", value=unit.chips, most=chart.most_chips))
        found.append(
            _counter(
                key="tally",
                label="Dead towards a chip",
                value=unit.tally,
                most=chart.kills_per_chip - 1,
                shown=unit.tally > 0,
            )
        )
    if unit.side == FRENCH and any(man.arm for man in unit.living):
        found.append(_counter(key="rounds", label="Rounds", value=unit.rounds, most=99_999))
    if gun := unit.gun:
        words = [guns.load_name(*load) for load in LOADS]
        found += [
            _counter(key="ball", label="Ball", value=gun.stock["ball"]),
            _counter(key="canister", label="Canister", value=gun.stock["canister"]),
            Counter(
                key="load",
                label="In the barrel",
                value=LOADS.index((gun.load, gun.double)),
                most=4,
                words=words,
                shown=False,
            ),
            _switch("wrecked", "Wrecked", gun.wrecked),
        ]
    if not (unit.active and state.turn):
        return found
    found.append(_switch("acted", "Has acted", unit.acted))
    if unit.order:
        found.append(_switch("order", "Under a card's order", True))
    if unit.side == FRENCH:
        turns = [(halt.last or state.turn) - state.turn + 1 for halt in state.halts if unit.id in halt.units]
        found.append(_counter(key="halt", label="Turns halted", value=max(turns, default=0), shown=False))
        found.append(_switch("charged", "Has charged", unit.has_charged))
    return found


def edit(state: Retreat, key: str, entry: str, value: int, ask: Ask) -> None:
    unit = state.units[key]
    kind, _, number = entry.partition("-")
    if kind in ("man", "horse"):
        ask.say(
            f"The umpire rules that {kind} {number} of {unit.name} is {HEALTH[value]}.", "umpire", units=[key]
        )
        _set_hits(state, ask, unit, unit.men[int(number) - 1], kind, value)
    else:
        counter = next(counter for counter in counters(state, unit) if counter.key == entry)
        before, after = (counter.words[each] if counter.words else each for each in (counter.value, value))
        ask.say(
            f"The umpire changes {counter.label.lower()} for {unit.name} from {before} to {after}.",
            "umpire",
            units=[key],
        )
        _set_counter(state, unit, entry, value)
    if state.turn:
        # An edit may end the game, or leave a side with nobody to act.
        sequence.carry_on(state, ask, None)


def _set_hits(state: Retreat, ask: Ask, unit: Troops, man: Man, kind: str, hits: int) -> None:
    if kind == "horse":
        man.horse = hits
        return
    was_alive, man.hits = man.alive, hits
    if unit.fate not in (None, "destroyed") or (unit.fate and not man.alive):
        return
    if man.alive and (unit.fate or not was_alive):
        _bring_back(state, unit)
    if unit.fate is None and (was_alive or man.alive):
        clear_away(state, ask, unit)


def _bring_back(state: Retreat, unit: Troops) -> None:
    """Its lifted stands return to play, to be seen by the camera or placed by hand."""
    stands = [state.table.stands[key] for key in dict.fromkeys(man.stand for man in unit.living)]
    if any(stand.unit not in ("", unit.id) for stand in stands):
        raise Refused("His stand now belongs to another unit. Undo the loss instead.")
    state.table = state.table.with_stands(replace(stand, unit=unit.id, in_play=True) for stand in stands)
    unit.fate = None


def _set_counter(state: Retreat, unit: Troops, entry: str, value: int) -> None:
    match entry, unit.gun:
        case "chips", _:
            unit.chips = value
        case "tally", _:
            unit.tally = value
        case "rounds", _:
            armed = [man for man in unit.living if man.arm]
            share, extra = divmod(value, len(armed))
            for number, man in enumerate(armed):
                man.rounds = share + (number < extra)
        case "acted", _:
            unit.acted = bool(value)
        case "charged", _:
            unit.has_charged = bool(value)
        case "order", _:
            unit.order = unit.order if value else None
        case "halt", _:
            _set_halt(state, unit, value)
        case "ball", gun if gun:
            gun.stock["ball"] = value
        case "canister", gun if gun:
            gun.stock["canister"] = value
        case "load", gun if gun:
            (gun.load, gun.double), gun.loading = LOADS[value], 0
        case "wrecked", gun if gun:
            gun.wrecked = bool(value)


def _set_halt(state: Retreat, unit: Troops, turns: int) -> None:
    """A halt that is the unit's alone keeps its reward."""
    own = [halt for halt in state.halts if halt.units == [unit.id]]
    for halt in state.halts:
        halt.units = [key for key in halt.units if key != unit.id]
    if turns:
        why, reward = own[0].why if own else "by the umpire's ruling", sum(halt.reward for halt in own)
        state.halts.append(
            Halt(
                why=why,
                rule="R-EVT-2",
                units=[unit.id],
                first=state.turn,
                last=state.turn + turns - 1,
                reward=reward,
            )
        )
