import time
from contextlib import closing

from support.media import card, until, write_video
from vision.sources import open_source
from vision.sources.playback import Playback


def test_a_video_waits_for_a_busy_reader(tmp_path):
    source, shown = open_source(write_video(tmp_path / "v.mp4", [card()] * 8)), []
    with closing(Playback(source, shown.append, loop=False, paused=False)) as playback:
        until(lambda: len(shown) == 3)
        time.sleep(0.4)
        assert len(shown) == 3
        until(lambda: (frame := playback.take()) and frame.time > 0.65)
