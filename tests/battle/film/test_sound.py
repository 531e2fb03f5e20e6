"""A lamp flashes as a bell rings, and the film must keep the two together."""

from fractions import Fraction

import av
import numpy as np
import pytest

from battle.film.footage import Footage, footage_folder
from battle.film.game_film import film_game
from battle.film.recorder import LAPTOP, Recorder, SoundPiece
from battle.film.sound import RATE as KEPT_RATE
from battle.film.sound import SoundWriter
from battle.film.tracked_film import film_videos
from battle.setup import load_setup
from battle.story.remarks import add_remark
from rules.errors import Refused
from rules.prompts import Answer
from support.sample_game import CLIP, SAMPLE
from tests.battle.film.decoded_film import Film, rings
from tests.battle.film.scripted_camera import SIZE, ScriptedCamera, arrival

RATE = 44_100


def bell(start, seconds, rung, rate=RATE):
    times = start + np.arange(round(seconds * rate)) / rate
    ringing = sum((times >= at) & (times < at + 0.2) for at in rung)
    return (np.sin(2 * np.pi * 880 * (times - start)) * ringing * 12_000).astype("<i2")


class Evening:
    def __init__(self, game, monkeypatch):
        self.game, self.camera = game, ScriptedCamera(now=game._saved_game.entries()[0].ended)
        monkeypatch.setattr("battle.live.play.time", type("Clock", (), {"time": self.camera.clock}))
        self.switch_on()

    def switch_on(self):
        self.recorder = Recorder(footage_folder(self.game.path), self.camera, self.camera.clock)
        self.recorder.start(microphone=LAPTOP)
        self.began, self.pieces = self.camera.now, 0

    def wait(self, seconds, signal=None):
        """Every third piece of sound is held up on its way."""
        rung = [] if signal is None else [self.camera.now + signal]
        for _ in range(seconds * 2):
            start = self.camera.now
            for _ in range(5):
                lit = any(-0.01 < self.camera.now - at < 0.25 for at in rung)
                self.camera.deliver(
                    arrival(np.full((SIZE[1], SIZE[0], 3), 60, np.uint8) + np.uint8(170 * lit) * STRIPES)
                )
            late = 0.3 * (self.pieces % 3 == 1)
            piece = SoundPiece(
                stream=str(self.began), rate=RATE, first=self.pieces * RATE // 2, age=0.5 - late
            )
            self.recorder.hear(LAPTOP, piece, bell(start, 0.5, rung).tobytes())
            self.pieces += 1

    def fire(self):
        self.game.declare("umpire", self.game.revision, "blue", "fire")
        self.game.answer("umpire", self.game.revision, Answer(dice=[6, 6]))
        self.game.answer("umpire", self.game.revision, Answer(dice=[3]))


STRIPES = (np.arange(SIZE[0]) // 16 % 2).astype(np.uint8)[None, :, None]  # any close-up shows some


def flashes(film):
    width = film.screen.picture_size[0]
    lit = [(frame.to_ndarray(format="gray")[:, :width] > 200).mean() > 0.2 for frame in film.frames]
    return [
        frame.time for frame, now, before in zip(film.frames[1:], lit[1:], lit, strict=False) if now > before
    ]


@pytest.fixture
def evening(game, monkeypatch):
    evening = Evening(game, monkeypatch)
    evening.wait(3, signal=1.5)
    evening.fire()
    evening.wait(2, signal=0.7)
    evening.fire()
    evening.wait(2, signal=1.0)  # it and the one before are cut out with the action that is undone
    game.undo("umpire", game.revision)
    evening.wait(1)
    evening.fire()
    evening.wait(3, signal=1.2)
    evening.recorder.stop()
    evening.camera.now += 1234.56
    evening.switch_on()
    evening.wait(3, signal=2.1)
    evening.recorder.stop()
    return evening


@pytest.mark.parametrize(("cut", "signals"), [("full", 3), ("highlights", 2)])
def test_sound_stays_with_the_picture_past_an_undo_and_a_restart(evening, tmp_path, cut, signals):
    film_game(evening.game.path, tmp_path / "film.mp4", cut, height=180)
    film, heard = Film(tmp_path / "film.mp4"), rings(tmp_path / "film.mp4")
    assert len(heard) == signals
    assert flashes(film) == pytest.approx(heard, abs=0.1)
    assert film.sound == "aac"
    assert len({round(b.time - a.time, 4) for a, b in zip(film.frames, film.frames[1:], strict=False)}) == 1


def test_a_note_made_after_an_undo_does_not_show_the_table_as_the_undone_action_left_it(
    game, monkeypatch, tmp_path
):
    evening = Evening(game, monkeypatch)
    monkeypatch.setattr("battle.story.remarks.time", type("Clock", (), {"time": evening.camera.clock}))
    evening.wait(2)
    evening.fire()
    evening.wait(2)
    evening.fire()
    game.undo("umpire", game.revision)
    evening.wait(1, signal=0.8)
    evening.camera.now -= 0.1  # while the lamp is lit
    with game.annotating() as journal:
        add_remark(journal, "umpire", "Put them back")
    evening.wait(1)
    evening.recorder.stop()
    film_game(game.path, tmp_path / "film.mp4", height=180)
    assert flashes(Film(tmp_path / "film.mp4")) == []


@pytest.mark.parametrize("late", [0.3, -0.2], ids=["a piece is lost", "two files overlap"])
def test_sound_has_no_click_where_it_starts_stops_or_changes_file(tmp_path, late):
    hum, writer = np.full(KEPT_RATE, 12_000, "<i2"), SoundWriter(tmp_path)
    writer.write(1000, "a", KEPT_RATE, 0, hum.tobytes())
    writer.write(1001 + late, "b", KEPT_RATE, 0, (-hum).tobytes())
    for start, end in ((999.5, 1003), (1000.5, 1001.7)):
        heard = np.concatenate([[[0]], *Footage(tmp_path).sound.stretch(start, end), [[0]]])[:, 0]
        assert (heard.min(), heard.max()) == (-12_000, 12_000)
        assert np.abs(np.diff(heard)).max() < 150


def test_nothing_is_kept_until_a_microphone_is_on_or_from_a_second_page(tmp_path):
    camera = ScriptedCamera()
    recorder = Recorder(tmp_path, camera, camera.clock)

    def send(stream):
        recorder.hear(LAPTOP, SoundPiece(stream=stream, rate=KEPT_RATE, first=0, age=1), bytes(2 * KEPT_RATE))
        return sum(path.stat().st_size for path in tmp_path.glob("*.pcm")) // 2 // KEPT_RATE

    assert send("a") == 0
    recorder.start()
    assert send("a") == 0
    with pytest.raises(Refused, match="no such microphone"):
        recorder.start(microphone="Phone 1")
    recorder.start(microphone=LAPTOP)
    assert (send("a"), send("b")) == (1, 1)
    camera.now += 10
    assert "No sound is coming from the laptop" in recorder.status().warning
    recorder.stop()
    assert (send("a"), recorder.microphone) == (1, None)
    assert Footage(tmp_path).sound.has(999.5, 999.6)


def test_a_film_of_a_video_keeps_its_sound_in_step(tmp_path):
    with av.open(CLIP) as clip, av.open(tmp_path / "own.mkv", "w") as own:
        picture = own.add_stream_from_template(clip.streams.video[0])
        sound = own.add_stream("pcm_s16le", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(bell(0.5, 1.5, [1.2])[None], "s16", "mono")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), RATE // 2  # it starts late
        for _, packet in zip(range(30), clip.demux(), strict=False):
            packet.stream = picture
            own.mux(packet)
        own.mux([*sound.encode(frame), *sound.encode()])
    film_videos(load_setup(SAMPLE / "setup.toml"), [str(tmp_path / "own.mkv")], tmp_path / "film.mp4", 180)
    assert Film(tmp_path / "film.mp4").sound == "aac"
    assert rings(tmp_path / "film.mp4") == pytest.approx([1.2], abs=0.05)
