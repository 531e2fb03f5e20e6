"""Checks what a seat asks to do, and makes it into the declaration or answer that the game takes."""

from collections.abc import Iterable, Mapping, Sequence

from battle.live.placing import as_they_stand, check_points, placed_by_hand, traced
from battle.live.play import Play
from battle.positions import Positions
from battle.saved.entries import Declaration
from rules import engine
from rules.errors import NotYours, Refused
from rules.kit.actions import Action
from rules.offers import UnitCard
from rules.prompts import Answer, Call, Draw, PutDown, Roll
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place, Point
from rules.table.rulings import Ruling


def declared(
    play: Play,
    places: Mapping[str, Place],
    rulings: Sequence[Ruling],
    seat: str,
    unit: str | None,
    key: str,
    *,
    allow: bool,
) -> Declaration:
    """It has no action, only a note, where everyone is to hear that the action can't be done."""
    only_for(seat, UMPIRE if allow else seat)
    rules, state = play.rules, play.settled.on(play.settled.table.following(places).with_disputes(rulings))
    cards = {card.id: card for card in rules.summary(state, seat).units}
    if unit is not None and unit not in cards:
        raise Refused("That action is not on offer now.")
    action = engine.find_action(rules, state, seat, unit, key)
    only_for(seat, action.by)
    if action.reasons and (action.impossible or not allow):
        reasons = " ".join(action.reasons)
        if not (play.settings.hide_ranges and unit and action.target and cards[unit].ready):
            raise Refused(reasons)
        # With ranges hidden, a refusal is a measurement, so everyone hears of it unless it rests on a secret.
        if not any(a.key == key and a.reasons == action.reasons for a in rules.actions(state, PUBLIC, unit)):
            raise Refused(reasons)
        note = f"{cards[unit].name} declares: {action.label}. It can't be done. {reasons}"
        return Declaration(label=action.label, by=action.by, note=note)
    return Declaration(
        label=label_of(action, cards.values()),
        by=action.by,
        action=action,
        places={key: place for key, place in places.items() if key in state.table.stands},
        flag_moves=play.settings.flag_moves,
        habits=play.settings.habits,
        rulings=[ruling for ruling in rulings if state.table.still_at(ruling.places)],
    )


def answered(
    play: Play, positions: Positions, seat: str, answer: Answer | None, path: Sequence[Point]
) -> tuple[Answer | None, Mapping[str, Place]]:
    """The answer to the open prompt, and the places that it gives by hand. None has the app roll or draw."""
    if play.waiting is None:
        raise Refused("Nothing is being asked.")
    prompt, table = play.waiting.prompt, play.state.table
    challenged = play.record.progress and play.record.progress.challenger
    taped = isinstance(prompt, Call) and prompt.distance is not None and answer and answer.tape is not None
    only_for(
        seat, UMPIRE if answer and answer.allow else seat if challenged and taped else play.answerer(seat)
    )
    if answer:
        check_points(
            table, [*(p for way in answer.paths.values() for p in way), *filter(None, [answer.point])]
        )
    if not isinstance(prompt, PutDown):
        if answer is None and not isinstance(prompt, Roll | Draw):
            raise Refused("This needs an answer from a player.")
        return answer, {}
    answer = answer or Answer()
    given = placed_by_hand(table, answer.places or {})
    check_points(table, path)
    changes = {
        "places": None if answer.places is None else given,
        "paths": traced(prompt, path) | answer.paths,
    }
    return as_they_stand(table, prompt, positions, answer.model_copy(update=changes)), given


def label_of(action: Action, cards: Iterable[UnitCard]) -> str:
    """A label that stands by itself, as on the Undo button."""
    name = next((card.name for card in cards if card.id == action.unit), "")
    return action.label if name in action.label else f"{name}: {action.label}"


def only_for(seat: str, owner: str) -> None:
    if seat == PUBLIC or seat not in (UMPIRE, owner):
        raise NotYours("That is for the umpire." if owner == UMPIRE else "That is not this seat's to do.")
