"""A forecast that is made in the background, for a page to watch."""

import logging
import random
import threading
from contextlib import closing

from pydantic import BaseModel

from battle.computer.forecast import Forecast, Scenario
from battle.computer.simulation import Outcome
from rules.errors import Refused

log = logging.getLogger(__name__)


class ForecastStatus(BaseModel, frozen=True):
    running: bool
    games: int  # that were asked for
    forecast: Forecast | None  # of those played so far
    problem: str = ""


class ForecastJob:
    def __init__(self, scenario: Scenario, games: int, about: object) -> None:
        """`about` tells the state of whatever the scenario was made from."""
        self._scenario, self._games, self.about = scenario, games, about
        self._played: list[Outcome] = []
        self._problem, self._ended = "", threading.Event()
        threading.Thread(target=self._run, name="forecast", daemon=True).start()

    def status(self) -> ForecastStatus:
        running, played = not self._ended.is_set(), list(self._played)
        forecast = self._scenario.forecast(played) if played else None
        return ForecastStatus(running=running, games=self._games, forecast=forecast, problem=self._problem)

    def cancel(self) -> None:
        """The cores are free again once the next game ends."""
        self._ended.set()

    def _run(self) -> None:
        try:
            with closing(self._scenario.outcomes(self._games, random.getrandbits(30))) as outcomes:
                for outcome in outcomes:
                    if self._ended.is_set():
                        return
                    self._played.append(outcome)
        except Refused as problem:
            self._problem = str(problem)
        except Exception:
            log.exception("A simulated game failed")
            self._problem = "A game could not be played to its end. Vedette's own window has the details."
        finally:
            self._ended.set()
