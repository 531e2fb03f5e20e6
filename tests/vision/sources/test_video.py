import numpy as np
import pytest

from calibration.errors import PictureError
from support.media import PhoneCamera, card, is_card, write_video
from vision.sources import limits, open_source


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("plain.mp4", {}),
        ("sound first.mov", {"sound": True}),
        ("hdr.mov", {"codec": "libx265", "form": "yuv420p10le"}),
        ("webcam.avi", {"codec": "mjpeg", "form": "yuvj422p"}),
        ("screen.mkv", {"codec": "ffv1", "form": "bgr0"}),
        ("camcorder.ts", {}),
    ],
)
def test_videos_read_alike(name, how, tmp_path):
    source = open_source(write_video(tmp_path / name, [card()] * 6, **how))
    frames = list(source)
    assert (source.kind, source.length()) == ("video", pytest.approx(0.6, abs=0.15))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.5])
    assert all(map(is_card, frames))


@pytest.mark.parametrize("turn", [90, 180, -90])
def test_a_phones_rotation_is_applied(turn, tmp_path):
    (frame,) = open_source(write_video(tmp_path / "v.mp4", [np.rot90(card(), -turn // 90)], turn=turn))
    assert is_card(frame)


def test_a_variable_rate_keeps_its_times(tmp_path):
    path = write_video(tmp_path / "v.mp4", [card()] * 4, [2.0, 2.03, 2.5, 2.55])
    assert [frame.time for frame in open_source(path)] == pytest.approx([0, 0.03, 0.5, 0.55])


def test_joined_clips_keep_one_rising_clock(tmp_path):
    path = write_video(tmp_path / "v.ts", [card()] * 10)
    path.write_bytes(path.read_bytes() * 2)
    times = [frame.time for frame in open_source(path)]
    assert len(times) > 15
    assert min(np.diff(times)) > 0


def test_grey_is_not_copied_and_outlives_later_frames(tmp_path):
    frames = list(open_source(write_video(tmp_path / "v.mp4", [card(20 * n) for n in range(12)])))
    assert not frames[0].grey.flags.owndata
    assert min(np.diff([int(frame.grey[48, 80]) for frame in frames])) > 10


def cut_short(path, options=None):
    noise = np.random.default_rng(1).integers(0, 255, (40, 96, 160, 3), np.uint8)
    whole = write_video(path, list(noise), options=options).read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    return open_source(path)


@pytest.mark.parametrize(("name", "options"), [("v.mp4", {"movflags": "faststart"}), ("v.mkv", {})])
def test_a_video_cut_short_is_read_as_far_as_it_goes(name, options, tmp_path, caplog):
    assert 12 < len(list(cut_short(tmp_path / name, options))) < 25
    assert f"{name} is damaged or cut short" in caplog.text


def test_a_whole_video_gives_no_warning(tmp_path, caplog):
    assert len(list(open_source(write_video(tmp_path / "v.mkv", [card()] * 30)))) == 30
    assert not caplog.text


def test_a_video_that_lost_its_index_is_explained(tmp_path):
    with pytest.raises(PictureError, match=r"v\.mp4 is a video that was cut short"):
        list(cut_short(tmp_path / "v.mp4"))


def test_too_many_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "VIDEO_PIXELS", 10_000)
    with pytest.raises(PictureError, match="160×96 pixels"):
        list(open_source(write_video(tmp_path / "v.mp4", [card()])))


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp4"])
def test_a_playlist_opens_nothing(name, tmp_path):
    other = write_video(tmp_path / "other.ts", [card()] * 3)
    with PhoneCamera(card()) as camera:
        for target in (other.name, f"{camera.address}.ts"):
            for text in (
                f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n",
                f"ffconcat version 1.0\nfile {target}\n",
            ):
                (tmp_path / name).write_text(text, encoding="utf-8")
                with pytest.raises(PictureError, match="not a photo or video"):
                    list(open_source(tmp_path / name))
        assert camera.asked == []


def test_missing_files_and_folders_are_explained(tmp_path):
    with pytest.raises(PictureError, match=r"no file or camera named .*nothing\.mp4"):
        open_source(tmp_path / "nothing.mp4")
    with pytest.raises(PictureError, match="is a folder"):
        open_source(tmp_path)
