"""Measuring and disputes, which change nothing in the rules' state."""

from collections.abc import Sequence

from battle.disputes.game_disputes import Argued
from battle.disputes.photos import Photos, from_close_up, photograph
from battle.disputes.questions import Choice
from battle.disputes.verdict import QuestionKind, Verdict
from battle.live.methods.core import Core, locked
from battle.live.seat_requests import only_for
from battle.measuring import Measurement, Thing
from battle.overlay.scene import Scene


class Disputing(Core):
    @locked
    def measure(self, seat: str, a: Thing, b: Thing) -> Measurement:
        """Range, bearing and sight, off the record."""
        return self._disputes.measure(seat, a, b)

    @locked
    def dispute_choices(self, seat: str, a: Thing, b: Thing | None) -> list[Choice]:
        """What can be argued about two things or, with no `b`, about the move of one."""
        return self._disputes.choices(seat, a, b)

    def dispute(
        self,
        seat: str,
        a: Thing,
        b: Thing | None,
        limit: float | None = None,
        question: QuestionKind = "range",
        choice: str | None = None,
        slop: Sequence[float] = (),
    ) -> Verdict:
        """Answer a question for all to see. Its pictures are made outside the lock, so that play goes on."""
        only_for(seat, seat)
        verdict, scene = self._hear(seat, Argued(a, b, limit, question, choice, slop))
        return self._enter(verdict, photograph(self.live_tracker, verdict, scene))

    @locked
    def _hear(self, seat: str, argued: Argued) -> tuple[Verdict, Scene]:
        return self._disputes.hear(seat, argued)

    @locked
    def _enter(self, verdict: Verdict, photos: Photos | None = None) -> Verdict:
        entered = self._disputes.enter(verdict, photos)
        self._changes += 1
        return entered

    @locked
    def verdict(self, number: int) -> Verdict:
        return self._disputes.standing(number)

    @locked
    def settle(self, verdict: int, *, tape: float | None = None, within: bool | None = None) -> Verdict:
        """The umpire settles a dispute with a tape's reading or a ruling."""
        return self._enter(self._disputes.settled(verdict, tape, within))

    @locked
    def challenge_verdict(
        self,
        seat: str,
        verdict: int,
        *,
        tape: float | None = None,
        dragged: Sequence[float] | None = None,
        checked: Sequence[bool] = (),
    ) -> Verdict:
        only_for(seat, seat)
        return self._enter(self._disputes.challenged(seat, verdict, tape, dragged, checked))

    def send_close_up(self, seat: str, verdict: int, photo: bytes) -> Verdict:
        """Cut a verdict's insets afresh from a photo that need show no anchor."""
        only_for(seat, seat)
        with self._lock.held():
            self._journal.check_open()
            old = self._disputes.unmoved(verdict)
        photos = from_close_up(old, self.setup.roster(), self.live_tracker.fixes, photo)
        return self._enter(old.model_copy(update={"replaces": old.id}), photos)
