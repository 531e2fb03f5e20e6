"""The taps that one turn of each game takes on the page, with real dice and cards, the long way and the short.

The long way has the quick settings off, and goes through each unit's panel. Stands are moved as a camera would see
them moved. The page itself counts the taps. It needs Chromium.
"""

import json
import re
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Locator, Page, WebSocket, sync_playwright

from battle.live.game import Battle
from battle.live.wire import Focus, View
from battle.saved.entries import Settings
from battle.setup import check_setup
from rules.kit.actions import Action, ToActivate, ToMove, ToPass, ToProceed
from rules.odds import expected_hits
from rules.prompts import Choose, Draw, PutDown, Roll
from rules.story import UMPIRE
from rules.table.pieces import Place
from support.firing_lines import LINES, NEY, ROAD, row, table
from support.scripted_camera import ScriptedCamera
from webui.app import create_app
from webui.listener import LOOPBACK, Listener, bind
from webui.open_games import OpenGames

MOST_TAPS = 40  # for the Retreat's 11 shots and 6 moves
STRIDE = 2.0  # inches that a unit moves
QUICK = Settings().quickened()
LONG = Settings(close_calls="measured")


def named(kind: str, units: int) -> list[str]:
    return [f"{kind} {letter}" for letter in "ABCDEF"[:units]]


def with_reserves(rules: str, *reserves: dict[str, Any]) -> dict[str, Any]:
    return LINES[rules] | {"units": [*LINES[rules]["units"], *reserves]}


# Each game's set-up, and how the ids of the units that move begin. Every unit that has a shot takes it.
TURNS = {
    "Retreat": (
        table(
            "retreat",
            [
                *row("f", "french", "infantry", named("Line", 6), 20, figures=6, wounded=1),
                *row("r", "russian", "infantry", named("Jägers", 5), 25, facing=180, figures=6),
                *row("m", "french", "infantry", named("Stragglers", 5), 5, figures=6, wounded=1),
                NEY,
            ],
            terrain=[ROAD],
        ),
        ("m", "ney"),
    ),
    "Banners & Bullets": (LINES["boxer"], ("w", "c")),
    "Civil War": (
        with_reserves(
            "civil-war",
            *row("mr", "red", "infantry", named("Militia", 3), 2, facing=90, stands=1, figures=8),
            *row("mw", "white", "infantry", named("Reserve", 3), 46, facing=90, stands=1, figures=8),
        ),
        ("m",),
    ),
    "Club example": (LINES["club"], ("r", "w")),
}


@dataclass
class Count:
    shots: int = 0
    moves: int = 0
    taps: int = 0
    for_moves: int = 0


class Players:
    """Both sides at one laptop. They throw average hits, and pass their tests."""

    def __init__(self, page: Page, address: str, battle: Battle, movers: tuple[str, ...]) -> None:
        self.page, self.battle, self.movers, self.count = page, battle, movers, Count()
        self.camera, self.quick = ScriptedCamera(battle), battle.view(UMPIRE).settings.follow_moves
        self.panel, self.shown, self.score = page.get_by_role("tabpanel"), 0, 6
        page.on("websocket", self._listen)
        page.add_init_script("window.taps = 0; addEventListener('pointerdown', () => taps++, true)")
        page.goto(address)

    def play_turn(self) -> Count:
        while (view := self._look()).turn == 1:
            match prompt := view.prompt:
                case Roll():
                    self._roll(prompt)
                case Draw():
                    self._tap("clubs")
                    self._play("9 of clubs")
                case Choose():
                    self._play(prompt.options[0].label)
                case PutDown():
                    goal = prompt.proposals[0].places
                    self.camera.lift(stand.id for stand in prompt.stands if stand.id not in goal)
                    self.camera.move(goal)
                    if self.battle.revision == view.revision:
                        self._play("Done")
                case _:
                    self._act(view)
        self.count.taps = self.page.evaluate("taps")
        return self.count

    def _act(self, view: View) -> None:
        for card in view.summary.units:
            if card.ready and card.id.startswith(self.movers):
                offered = self.battle.view(UMPIRE, Focus(unit=card.id)).unit_actions
                if moves := [
                    each for each in offered if isinstance(each.intent, ToMove) and not each.reasons
                ]:
                    return self._move(view, card.name, moves[0])
        if shots := [each for each in view.shots if not (each.unit or "").startswith("m")]:
            return self._fire(view, shots[0])
        onward = (each for each in view.actions if isinstance(each.intent, ToProceed | ToActivate | ToPass))
        if not (action := next(onward, None)):
            raise RuntimeError(f"The players don't know what to do at: {self.panel.inner_text()}")
        return self._play(action.label)

    def _move(self, view: View, name: str, action: Action) -> None:
        before = self.page.evaluate("taps")
        if not self.quick:
            if action not in view.actions:
                self._tap(name, self._region("Still to act"))
            self._play(action.label)
        stands = self.battle.state.table.of(action.unit or "")
        self.camera.move({each.id: Place(*each.at.offset(0, STRIDE), each.at.facing) for each in stands})
        if not self.quick:
            self._play("Done")
        elif self._look().moves:  # it ends its side's go, or may draw fire
            self._play("Confirm the move", self._region("Moves"))
        self.count.moves += 1
        self.count.for_moves += self.page.evaluate("taps") - before

    def _fire(self, view: View, shot: Action) -> None:
        name = next(card.name for card in view.summary.units if card.id == shot.unit)
        self.count.shots += 1
        if self.quick:
            row = self._button(f"{name}: {shot.label}", self._region("Shots"))
            if not row.is_visible():
                self.panel.get_by_text("More shots").click()
            return self._play(f"{name}: {shot.label}", self._region("Shots"))
        self.battle.use_own_dice(UMPIRE, shot.by, False)  # the long way asks every time
        self._tap(name, self._region("Still to act"))
        self._tap(shot.label, self._region("Targets"))
        return self._play("Use my own dice")

    def _roll(self, roll: Roll) -> None:
        if roll.count_is_enough:
            return self._play(f"{round(expected_hits(roll.needs or [], roll.sides))} hit")
        if roll.total_is_enough:
            return self._play(f"Total {roll.passing[0]}")
        if roll.count > 1:
            for die in range(roll.count):
                self._tap(f"Score {die % roll.sides + 1}")
            return self._play("Use these dice")
        if roll.sides > 6:
            return self._play("Score 7")
        # The first, which in the Retreat makes its card a quiet one, is a 1. A tie for initiative would add taps.
        self.score = 7 - self.score
        return self._play(f"Score {roll.passing[0] if roll.passing else self.score}")

    def _region(self, name: str) -> Locator:
        return self.page.get_by_role("region", name=name)

    def _button(self, label: str, within: Locator | None = None) -> Locator:
        words = r"\s".join(map(re.escape, label.split()))
        name = re.compile(rf"(^| ){words}(?!\d)", re.IGNORECASE)
        return (within or self.panel).get_by_role("button", name=name).first

    def _tap(self, label: str, within: Locator | None = None) -> None:
        self._button(label, within).click()

    def _play(self, label: str, within: Locator | None = None) -> None:
        """A tap that changes the game."""
        revision = self._look().revision
        self._tap(label, within)
        self._until(lambda: self.battle.revision > revision)

    def _look(self) -> View:
        """The game, once the page has caught up with it."""
        self._until(lambda: self.shown == self.battle.revision)
        return self.battle.view(UMPIRE, Focus(shots=True))

    def _until(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not holds():
            if time.monotonic() > deadline:
                raise TimeoutError(f"The game is stuck at: {self.panel.inner_text()}")
            self.page.wait_for_timeout(50)

    def _listen(self, socket: WebSocket) -> None:
        def take(frame: str | bytes) -> None:
            if isinstance(frame, str) and (view := json.loads(frame).get("view")):
                self.shown = view["revision"]

        socket.on("framereceived", take)


def count_taps(browser: Browser, games: OpenGames, url: str, name: str, settings: Settings) -> Count:
    setup, movers = TURNS[name]
    battle = Battle.create(games.scratch_file(), check_setup(setup), settings=settings, seed=1)
    battle.declare(UMPIRE, battle.revision, None, "start", app_dice=True)
    served = games.admit(battle)
    with browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce") as context:
        count = Players(
            context.new_page(), f"{url}/game/{served.id}?seat={UMPIRE}", battle, movers
        ).play_turn()
    games.put_away(served.id)
    return count


def main(names: list[str]) -> int:
    games, missed = OpenGames(addresses=lambda: [LOOPBACK]), False
    listener = Listener(create_app(games), bind(LOOPBACK, 0))
    print(f"{'':18} {'way':>5} {'shots':>5} {'moves':>5} {'taps':>5} {'of which for moves':>18}")
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for name in names:
                for way, settings in (("long", LONG), ("short", QUICK)):
                    took = count_taps(browser, games, listener.url.rstrip("/"), name, settings)
                    figures = f"{took.shots:5} {took.moves:5} {took.taps:5} {took.for_moves:18}"
                    print(f"{name:18} {way:>5} {figures}", flush=True)
                if name == "Retreat":
                    missed = (took.shots, took.moves, took.for_moves) != (11, 6, 0) or took.taps > MOST_TAPS
    finally:
        listener.close()
        games.close()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(TURNS)))
