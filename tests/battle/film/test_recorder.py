import errno
import io
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import av
import cv2
import pytest

from battle.film import recorder as recording
from battle.film.footage import Footage
from battle.film.footage_writer import FootageWriter
from battle.film.recorder import Recorder
from rules.errors import Refused
from tests.battle.film.scripted_camera import CAMERA, SIZE, ScriptedCamera, arrival, number_on, numbered
from vision.sources.arrival import Arrival, Packet
from vision.sources.feed import Feed, Status


def raw(count):
    return [arrival(numbered(number)) for number in range(count)]


def mjpeg(count):
    pictures = map(numbered, range(count))
    return [arrival(each, Packet(cv2.imencode(".jpg", each)[1].tobytes(), "mjpeg")) for each in pictures]


def h264(count):
    """As a network camera sends it: reordered frames, with the parameter sets apart from the packets."""
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", 10, {"g": "10"})
        stream.width, stream.height = SIZE
        for number in range(count):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(numbered(number), "bgr24")))
        container.mux(stream.encode())
    file.seek(0)
    with av.open(file, "r") as container:
        extradata = container.streams.video[0].codec_context.extradata
        return [
            arrival(
                numbered(0),
                Packet(
                    bytes(p),
                    "h264",
                    p.is_keyframe,
                    extradata,
                    float(p.pts * p.time_base),
                    float(p.dts * p.time_base),
                ),
            )
            for p in container.demux()
            if p.size
        ]


def record(folder, deliveries, now=1000.0, original=True):
    scripted = ScriptedCamera(now=now)
    recorder = Recorder(folder, scripted, scripted.clock)
    recorder.start(original)
    for delivery in deliveries:
        scripted.deliver(delivery)
    recorder.stop()
    return recorder


def shown(footage, time):
    [view] = footage.views_at(time)
    return number_on(view.frame.colour())


@pytest.mark.parametrize("camera", [raw, mjpeg, h264])
def test_each_moment_is_read_back_by_the_clock_in_any_order(tmp_path, camera):
    record(tmp_path, camera(140))
    with Footage(tmp_path) as footage:
        for number in (0, 1, 17, 125, 139, 30):
            assert shown(footage, 1000.02 + number / 10) == number % 70
        assert footage.views_at(1100) == []


@pytest.mark.parametrize("camera", [mjpeg, h264])
def test_a_compressed_stream_is_copied_not_encoded(tmp_path, camera):
    deliveries = camera(20)
    record(tmp_path, deliveries)
    [video] = tmp_path.glob("*.nut")
    assert all(delivery.packet.data in video.read_bytes() for delivery in deliveries)


def test_jpegs_are_encoded_unless_the_originals_are_asked_for(tmp_path):
    record(tmp_path, mjpeg(60), original=False)
    with av.open(next(tmp_path.glob("*.nut"))) as video, Footage(tmp_path) as footage:
        assert video.streams.video[0].codec_context.name == "h264"
        assert [shown(footage, 1000.02 + number / 10) for number in (0, 17, 59)] == [0, 17, 59]


def test_a_picture_is_filed_under_when_it_was_taken(tmp_path):
    record(tmp_path, [replace(delivery, age=0.3) for delivery in mjpeg(30)])
    with Footage(tmp_path) as footage:
        assert shown(footage, 1001.02) == 13


def test_a_second_angle_is_kept_off_the_table(tmp_path):
    record(tmp_path, [*mjpeg(20), *(replace(delivery, second_angle=True) for delivery in mjpeg(40)[20:])])
    with Footage(tmp_path) as footage:
        assert (shown(footage, 1001.52), footage.second_angle_at(1001.52)) == (15, None)
        assert (footage.views_at(1003.02), number_on(footage.second_angle_at(1003.02).colour())) == ([], 30)


def test_people_in_a_second_angle_are_not_taken_for_hands_on_the_table(tmp_path):
    for name, camera in (("table", CAMERA), ("angle", None)):
        scripted = ScriptedCamera(camera)
        recorder = Recorder(tmp_path / name, scripted, scripted.clock)
        recorder.start()
        for delivery in raw(30):
            scripted.deliver(delivery)
        recorder.stop()
        assert bool(Footage(tmp_path / name).stirring) == (name == "table")


@pytest.mark.parametrize(
    ("sent", "gigabytes"),
    [({}, (1, 0)), ({"jpeg_bytes": 200_000}, (1, 10.8)), ({"packet_bytes": 100_000}, (5.4, 0))],
)
def test_the_cost_in_disk_is_known_before_recording_starts(tmp_path, sent, gigabytes):
    scripted = ScriptedCamera()
    scripted.statuses = [Status("camera", "live", rate=15, **sent), Status("a photo", "photo")]
    status = Recorder(tmp_path, scripted).status()
    assert (status.hourly_bytes / 1e9, status.original_bytes / 1e9) == gigabytes


def test_a_copied_streams_cost_is_taken_from_its_own_packets():
    deliveries, sent = h264(20), threading.Event()

    def connect():
        yield from deliveries
        statuses.append(feed.status)
        sent.set()

    statuses, ready = [], threading.Event()
    with closing(feed := Feed("camera", connect, lambda _: ready.wait())):
        ready.set()
        assert sent.wait(60)
    assert statuses[0].packet_bytes == sum(len(each.packet.data) for each in deliveries) // 20


def test_a_table_at_rest_costs_a_frame_every_two_seconds(tmp_path):
    record(tmp_path, mjpeg(1) * 100)
    with av.open(next(tmp_path.glob("*.nut"))) as video:
        assert len(list(video.decode())) == 5
    assert Footage(tmp_path).stirring == []


def test_few_of_a_streams_jpegs_are_decoded_to_record_them_all(tmp_path):
    decoded = []

    def counted(delivery):
        return Arrival(lambda: decoded.append(1) or delivery.frame(), SIZE, delivery.packet)

    record(tmp_path, map(counted, mjpeg(50)))
    with av.open(next(tmp_path.glob("*.nut"))) as video:
        assert len(list(video.decode())) == 50
    assert len(decoded) <= 12


def test_a_resumed_game_carries_on_in_the_same_footage(tmp_path):
    record(tmp_path, raw(40))
    with (tmp_path / "notes.jsonl").open("a", encoding="utf-8") as notes:
        notes.write('\n{"time":1004.5,"kind":"roll')
    assert record(tmp_path, raw(60)[20:], now=5000).status().seconds == 8
    with Footage(tmp_path) as footage:
        assert [round(end - start) for start, end in footage.recorded] == [4, 4]
        assert (shown(footage, 1001.02), shown(footage, 5001.02)) == (10, 30)


def test_a_reopened_game_says_for_a_while_that_its_recording_is_off(tmp_path):
    def reopened():
        scripted = ScriptedCamera()
        recorder = Recorder(tmp_path, scripted, lambda: now)
        recorder.remind()
        return recorder

    now = 5000
    assert not reopened().status().warning
    record(tmp_path, raw(40))
    recorder = reopened()
    assert recorder.status().warning.startswith("Recording stopped when the game was closed.")
    now += 3600
    assert not recorder.status().warning


def test_a_camera_that_gave_nothing_tonight_does_not_show_last_week(tmp_path):
    record(tmp_path, raw(20))
    record(tmp_path, [], now=5000)
    assert Footage(tmp_path).views_at(5000) == []


KILLED = """
import sys, threading
from pathlib import Path
from battle.film.recorder import Recorder
from tests.battle.film import test_recorder as cameras
scripted = cameras.ScriptedCamera()
Recorder(Path(sys.argv[1]), scripted, scripted.clock).start()
for delivery in getattr(cameras, sys.argv[2])(65):
    scripted.deliver(delivery)
print("filmed", flush=True)
threading.Event().wait()
"""


@pytest.mark.parametrize("camera", ["raw", "h264"])
def test_a_killed_recorder_loses_under_three_seconds(tmp_path, camera):
    call = [sys.executable, "-c", KILLED, tmp_path, camera]
    with subprocess.Popen(call, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as process:
        assert process.stdout.readline().strip() == b"filmed"
        process.kill()
    [video] = tmp_path.glob("*.nut")
    video.write_bytes(video.read_bytes()[:-9])  # and the last write was torn
    with Footage(tmp_path) as footage:
        [(_, end)] = footage.recorded
        assert end > 1005
        assert [shown(footage, 1000.02 + number / 10) for number in range(55)] == list(range(55))


def test_a_stuck_disk_never_holds_up_the_camera(tmp_path):
    scripted, freed, written = ScriptedCamera(), threading.Event(), []
    recorder = Recorder(tmp_path, scripted, scripted.clock)
    recorder.start()
    for _ in range(500):
        scripted.deliver(Arrival(lambda: written.append(freed.wait()), SIZE), wait=False)
    freed.set()
    recorder.stop()
    assert len(written) == recording.MOST_FRAMES


def stopped(recorder):
    deadline = time.monotonic() + 10
    while recorder.status().recording and time.monotonic() < deadline:
        time.sleep(0.01)
    return recorder.status()


def test_near_a_full_disk_it_stops_with_a_warning_and_keeps_its_footage(tmp_path, monkeypatch):
    scripted = ScriptedCamera()
    recorder = Recorder(tmp_path, scripted, scripted.clock)
    recorder.start()
    for number, delivery in enumerate(raw(50)):
        if number == 20:
            monkeypatch.setattr(recording, "_free_bytes", lambda _: 90_000_000)
        scripted.deliver(delivery)
    assert "only 90 MB" in stopped(recorder).warning
    assert scripted.taps == []
    with pytest.raises(Refused, match="Make room"):
        recorder.start()
    with Footage(tmp_path) as footage:
        assert shown(footage, 1001.52) == 15


def test_a_failed_write_is_a_warning(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FootageWriter, "write", fail)
    assert "No space left" in record(tmp_path, raw(3)).status().warning


def test_a_game_without_a_camera_cannot_record(tmp_path):
    scripted = ScriptedCamera()
    scripted.statuses = []
    with pytest.raises(Refused, match="no camera"):
        Recorder(tmp_path, scripted).start()


def test_newer_footage_is_refused_and_other_files_are_out_of_reach(tmp_path):
    record(tmp_path, raw(20))
    notes = tmp_path / "notes.jsonl"
    text = notes.read_text(encoding="utf-8")
    notes.write_text(text.replace('"file":"', f'"file":"../{tmp_path.name}/'), encoding="utf-8")
    assert Footage(tmp_path).views_at(1001) == []
    notes.write_text(text.replace('"format":2', '"format":3'), encoding="utf-8")
    with pytest.raises(Refused, match="newer Vedette"):
        Footage(tmp_path)
