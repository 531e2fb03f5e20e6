"""Real games under a scripted camera, with `follow_moves` on."""

from battle.saved.entries import Declaration, Progress, Settings
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.prompts import Answer
from rules.table.pieces import Place
from support.scripted_camera import ScriptedCamera
from webui.demo import OpeningAction, play

FOLLOWING = Settings(follow_moves=True, close_calls="measured")


class Table:
    def __init__(self, battle, watched=True):
        self.game = battle
        self.camera = ScriptedCamera(battle) if watched else None

    def watch(self, places):
        self.camera = ScriptedCamera(self.game, places)

    def do(self, key, unit=None, *answers):
        play(self.game, OpeningAction(action=key, unit=unit, answers=[Answer(**each) for each in answers]))

    def arrange(self, change):
        """Have the books changed at will, as an action of its own."""
        play, state = self.game._play, self.game.state.fork()
        change(state)
        entry = play.recent[-1].model_copy(
            update={
                "id": play.journal.next_entry(),
                "parent": play.record.head,
                "lines": [],
                "turn": state.turn,
            }
        )
        progress = Progress(declaration=Declaration(label="Arranged", by="umpire"))
        with play.journal.saving():
            play.journal.add_entry(entry, progress, state.model_dump_json(), None)
        play._move_head(entry.id, None, None)
        return self

    def places(self, unit):
        return {stand.id: stand.at for stand in self.game.state.table.of(unit)}

    def ahead(self, unit, inches, right=0.0):
        """From where the game has it."""
        return slid(self.places(unit), inches, right)

    def shown(self, seat="public"):
        return [(move.unit, move.stage, move.wait or plain(move.text)) for move in self.game.view(seat).moves]

    def told(self, topic="move"):
        return [plain(line.text) for line in self.game.log("umpire") if line.topic == topic]

    def book(self, seat, **options):
        move = self.game.view(seat).moves[0]
        self.game.book(seat, self.game.revision, move.unit, move.offers[0].key, **options)

    def undo(self, seat="umpire"):
        self.game.undo(seat, self.game.revision)


def plain(text):
    return text.replace("\xa0", " ")


def slid(places, inches, right=0.0):
    return {key: Place(*at.offset(right, inches), at.facing) for key, at in places.items()}


def scenario(key):
    return load_setup(catalogue.rule_set(key).scenario)


def small(rules, *units, **more):
    return check_setup(
        {"format": 1, "rules": rules, "table": {"size": [72, 48]}, "units": list(units)} | more
    )
