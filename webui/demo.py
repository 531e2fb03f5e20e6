"""Sample games on rendered footage, read by the real detector and never saved."""

import threading
import tomllib
from contextlib import suppress
from importlib.resources import files
from io import BytesIO
from pathlib import Path

from PIL import Image
from pydantic import BaseModel

from battle.live.game import Battle
from battle.saved.entries import Settings
from battle.saved.journal import NotFound, PutAway
from battle.setup import load_setup
from rules.charts import Strict
from rules.errors import Refused
from rules.prompts import Aim, Answer, Call, Choose, Prompt, PutDown
from rules.story import UMPIRE
from webui.open_games import OpenGames
from webui.served_game import ServedGame

SAMPLES = Path(str(files("sample_footage")))
READ_SECONDS = 120  # for the first look at the table, on a slow and busy laptop
LOOK_SECONDS = 0.1


class OpeningAction(Strict):
    """An action, with answers to its first prompts. The app takes the likeliest answer to any others."""

    action: str
    unit: str | None = None
    answers: list[Answer] = []


class Opening(Strict):
    """A sample's `opening.toml`: the play that leads up to its first shot."""

    title: str
    order: int
    hint: str
    hint_after_move: str = ""  # once the hands in its clip have made one
    source: str
    seed: int = 0
    opponent: str  # the side that the computer plays from then on
    moves: list[OpeningAction]
    reply: OpeningAction | None = None  # to the move in its clip, which gives the newcomer the go again


class DemoCard(BaseModel, frozen=True):
    key: str
    title: str


def openings() -> dict[str, Opening]:
    found = {
        path.parent.name: Opening.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in SAMPLES.glob("*/opening.toml")
    }
    return dict(sorted(found.items(), key=lambda item: item[1].order))


def sample_folder(key: str) -> Path:
    if key not in openings():
        raise NotFound(f"There is no demo of that name. Choose from: {', '.join(openings())}.")
    return SAMPLES / key


def thumbnail(key: str) -> bytes:
    """The whole picture is 4K, which an old laptop's browser is slow to decode."""
    with Image.open(sample_folder(key) / "table.jpg") as picture:
        picture.thumbnail((640, 640))
        picture.save(jpeg := BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()


def open_demo(open_games: OpenGames, key: str) -> ServedGame:
    folder, opening = sample_folder(key), openings()[key]
    battle = Battle.create(
        open_games.scratch_file(),
        load_setup(folder / "setup.toml"),
        [str(folder / opening.source)],
        # The hands in a clip move whatever they moved when it was made, whoever's turn it is.
        settings=Settings(flag_moves=False),
        loop=True,
        paused=True,
        seed=opening.seed,
    )
    try:
        if not battle.live_tracker.wait_ready(READ_SECONDS):
            raise Refused("The sample picture took too long to read. Close other programs and try again.")
        for move in opening.moves:
            play(battle, move)
    except BaseException:
        battle.close()
        raise
    served = open_games.admit(battle)
    served.demo, served.hint = True, opening.hint
    hosting = (served, opening, battle.revision)
    threading.Thread(target=_host, args=hosting, name="demo", daemon=True).start()
    return served


def play(battle: Battle, move: OpeningAction) -> None:
    battle.declare(UMPIRE, battle.revision, move.unit, move.action)
    for given in move.answers:
        battle.answer(UMPIRE, battle.revision, given)
    _finish_action(battle)


def _finish_action(battle: Battle) -> None:
    while prompt := battle.view(UMPIRE).prompt:
        battle.answer(UMPIRE, battle.revision, _likeliest(prompt))


def _likeliest(prompt: Prompt) -> Answer | None:
    """None has the app roll or draw."""
    match prompt:
        case Choose() | Call():
            return Answer(choice=prompt.options[0].key)
        case PutDown():
            return Answer(places=prompt.proposals[0].places)
        case Aim():
            return Answer(point=prompt.proposal)
    return None


def _host(served: ServedGame, opening: Opening, opened: int) -> None:
    """Waits for a page. A demo that a script begins to play first is left as it is, with every side the script's."""
    battle = served.battle
    with suppress(PutAway):
        while not (served.closed.wait(LOOK_SECONDS) or _begun(served, opened)):
            if served.pages:
                battle.change_settings(battle.settings.quickened())
                battle.computer.moves_stands = True  # nobody can move those in the picture
                battle.hand_to_computer({opening.opponent: "steady"})
                _run_clip(served, opening, opened)
                return


def _begun(served: ServedGame, opened: int) -> bool:
    return served.touched or served.battle.revision != opened


def _run_clip(served: ServedGame, opening: Opening, opened: int) -> None:
    """Plays the clip while anyone is watching, until its first move is booked or they start to play."""
    battle, live_tracker = served.battle, served.battle.live_tracker
    while not served.closed.wait(LOOK_SECONDS):
        live_tracker.pause(not served.pages)
        if _begun(served, opened):
            _reply(served, opening)
            # It stops with every stand in view, and what its hands do until then must not interrupt.
            in_view = all(fix.state == "seen" for fix in live_tracker.fixes.values())
            battle.overlook_moves()
            if in_view:
                live_tracker.pause(True)
                return


def _reply(served: ServedGame, opening: Opening) -> None:
    """The opponent lets the clip's move go by, so that the hinted shot is still the next thing to do."""
    battle = served.battle
    if served.touched or not (opening.reply and battle.view(UMPIRE).booked):
        return
    battle.live_tracker.pause(True)  # or on a slow laptop its next hand would move meanwhile
    served.hint = opening.hint_after_move
    with suppress(Refused):  # the newcomer has got in first
        _finish_action(battle)
        play(battle, opening.reply)
