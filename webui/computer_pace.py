"""Has the computer take its turns in a served game, slowly enough for people to follow."""

import logging
import threading
import time
from collections.abc import Callable

from battle.live.game import Battle
from battle.saved.journal import PutAway

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.1
LEAST_SECONDS, MOST_SECONDS = 0.5, 5.0
WORD_SECONDS = 0.2  # to read each word of what has just happened


def play_computer(battle: Battle, closed: threading.Event, wanted: Callable[[], bool]) -> None:
    """Until the game is closed."""
    revision, due = -1, 0.0
    while not closed.wait(LOOK_SECONDS):
        if not (battle.settings.computer and wanted()):
            revision = -1
            continue
        try:
            if battle.revision != revision:
                revision, due = battle.revision, time.monotonic() + _pause(battle)
            if time.monotonic() >= due:
                battle.play_computer(revision)  # a tap may get in first, and earns its own pause
        except PutAway:
            return
        except Exception:  # the page says that it is stuck, and the umpire can play that step for it
            log.exception("The computer could not play")


def _pause(battle: Battle) -> float:
    if not battle.settings.computer_waits:
        return 0.0
    return min(LEAST_SECONDS + WORD_SECONDS * len(battle.just_told().split()), MOST_SECONDS)
