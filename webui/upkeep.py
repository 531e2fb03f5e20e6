"""What the server sees to by itself: phones' cameras can reach it, clocks are kept, and the laptop stays awake."""

import logging
import threading
from contextlib import ExitStack

from wakepy import keep

from webui.open_games import OpenGames

log = logging.getLogger(__name__)

ROUND_SECONDS = 1.0


class Upkeep:
    def __init__(self, open_games: OpenGames) -> None:
        self._open_games, self._stopped = open_games, threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        # The system ties a request to stay awake to the thread that made it.
        with ExitStack() as awake:
            was_playing = False
            while not self._stopped.is_set():
                try:
                    self._open_games.phone_cameras.follow_need()
                except OSError as fault:  # listing the adapters can fail as one comes or goes
                    log.warning("The network could not be looked at: %s", fault)
                for served in self._open_games.served_games.values():
                    served.battle.keep_time()
                playing = bool(self._open_games.served_games)
                if playing and not was_playing:
                    awake.enter_context(keep.presenting(on_fail="pass"))
                elif not playing:
                    awake.close()
                was_playing = playing
                self._stopped.wait(ROUND_SECONDS)
