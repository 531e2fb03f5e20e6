"""Hears a game's measuring disputes and puts their verdicts in the journal."""

import time
from dataclasses import replace

from battle.disputes import findings
from battle.disputes.verdict import Outcome, Verdict
from battle.live.placing import check_points
from battle.live.play import Play
from battle.measuring import Measurement, Thing, find, measure
from battle.overlay.illustration import blank, encoded, illustrated
from battle.positions import Positions
from battle.saved.journal import NotFound
from rules.errors import NotYours, Refused
from rules.offers import Limit
from rules.story import PUBLIC, UMPIRE
from rules.words import inches
from vision.overhead import Region

PHOTO_WIDTH, SHOWN_WIDTH = 1280, 700
PHOTO_ASPECT = 16 / 9
TAP_ERROR = 0.1  # inches that a tapped point may be from what was meant, on top of the camera's error


class Bench:
    def __init__(self, play: Play) -> None:
        self._play = play
        heard = play.saved_game.verdicts()
        self.verdicts = [verdict for verdict, _ in heard]
        self._photos = {verdict.id: photo for verdict, photo in heard}

    def measure(self, positions: Positions, seat: str, a: Thing, b: Thing) -> Measurement:
        if self._play.settings.hide_ranges and seat != UMPIRE:
            raise NotYours("This club bans measuring ahead. Ask the umpire.")
        state, rules = self._play.state, self._play.rules
        check_points(state.table, [thing for thing in (a, b) if not isinstance(thing, str)])
        table = state.table.following(positions.places())
        names = {card.id: card.name for card in rules.summary(state, PUBLIC).units}
        errors = [fix.error for fix in positions.live_tracker.fixes.values()]
        point_error = TAP_ERROR + max(errors, default=0.0) if positions.live_tracker.views() else 0.0
        return measure(
            table, rules.sight(state), find(table, a, names, point_error), find(table, b, names, point_error)
        )

    def limit_for(self, start: Thing, found: Measurement) -> Limit | None:
        """Of the ranges that matter to the unit measured from, the one nearest the reading."""
        if not isinstance(start, str):
            return None
        state = self._play.state
        unit = start if state.table.all_of(start) else state.table.stands[start].unit
        return min(
            self._play.rules.limits(state, unit),
            key=lambda limit: abs(limit.inches - found.distance),
            default=None,
        )

    def hear(self, positions: Positions, found: Measurement, start: Thing, limit: Limit | None) -> Verdict:
        play, limit = self._play, limit or self.limit_for(start, found)
        outcome, how = findings.outcome(found.distance, found.error, limit), ""
        if outcome == "close" and play.settings.close_calls == "measured":
            outcome, how = findings.outcome(found.distance, 0, limit), "A close call, taken as measured."
        elif outcome == "close" and play.settings.close_calls == "die":
            score = play.dice.randint(1, 6)
            outcome, how = "within" if score >= 4 else "beyond", f"A close call, and a die decides ({score})."
        doubt = " A stand that is not seen may be nearer." if found.unseen and outcome == "beyond" else ""
        verdict = Verdict(
            id=self._next_id(),
            time=time.time(),
            turn=play.state.turn,
            measurement=found,
            limit=limit,
            outcome=outcome,
            title=" to ".join(found.names)
            .replace("the point to the point", "point to point")
            .removeprefix("the "),
            value=findings.reading(found.distance, found.error, limit),
            finding=findings.finding(outcome, limit, how) + doubt,
            details=findings.details(found),
            entry=play.record.head,
        )
        return self._enter(verdict, self._evidence(positions, verdict))

    def _evidence(self, positions: Positions, verdict: Verdict) -> bytes:
        """The ground around the line as it is now, enlarged, with the line on it."""
        saved_game, state = self._play.saved_game, self._play.state
        region = Region.around(verdict.measurement.line, 3.5, PHOTO_ASPECT)
        photo = positions.live_tracker.overhead(PHOTO_WIDTH, region)
        scene = saved_game.scene(state.on(state.table.following(positions.places())), drawn=photo is None)
        scene = replace(scene, marks=saved_game.worded(verdict.marks))
        return encoded(
            illustrated(photo.pixels if photo else blank(region, PHOTO_WIDTH), region, scene, SHOWN_WIDTH)
        )

    def settle(self, number: int, tape: float | None, within: bool | None) -> Verdict:
        old = next((verdict for verdict in self.verdicts if verdict.id == number), None)
        if old is None:
            raise NotFound("That dispute is not open. It may have been settled already.")
        outcome: Outcome
        if tape is not None and 0 <= tape <= 1000:
            outcome, how = findings.outcome(tape, 0, old.limit), f"The tape reads {inches(tape, 2)}."
        elif tape is None and within is not None and old.limit:
            outcome, how = "within" if within else "beyond", "The umpire rules."
        else:
            raise Refused("Give a tape reading from 0 to 1000 inches, or rule on a limit.")
        finding = findings.finding(outcome, old.limit, how) or how
        changes = {
            "id": self._next_id(),
            "time": time.time(),
            "outcome": outcome,
            "finding": finding,
            "replaces": old.id,
        }
        return self._enter(old.model_copy(update=changes), None)

    def _next_id(self) -> int:
        return max(self._photos, default=0) + 1

    def _enter(self, verdict: Verdict, jpeg: bytes | None) -> Verdict:
        journal = self._play.journal
        with journal.saving():
            photo = journal.add_picture(jpeg) if jpeg else self._photos.get(verdict.replaces or 0)
            journal.add_verdict(verdict.id, verdict.model_dump_json(), photo)
        self._photos[verdict.id] = photo
        self.verdicts = [*(old for old in self.verdicts if old.id != verdict.replaces), verdict]
        return verdict
