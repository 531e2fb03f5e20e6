import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.errors import PictureError
from vision.sources import open_source, redact


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rtsp://admin:hunter2@cam.invalid:554/stream1", "rtsp://cam.invalid:554/stream1"),
        ("http://admin:hu@n/t#e r?2@cam.invalid/video", "http://cam.invalid/video"),
        ("http://cam.invalid/videostream.cgi?user=a&pwd=hunter2", "http://cam.invalid/videostream.cgi…"),
        ("http://cam.invalid/video?user=a&pwd=hun@ter2", "http://…"),
        ("rtsp://cam.invalid/user=admin_password=hunter2_channel=1", "rtsp://cam.invalid…"),
        ("rtsps://cam.invalid:7441/a8Kq02LmZx77Tyu1", "rtsps://cam.invalid:7441…"),
        ("rtsp://cam.invalid/Streaming/Channels/101", "rtsp://cam.invalid/Streaming/Channels/101"),
        ("admin:hunter2@cam.invalid/video", "cam.invalid/video"),
        ("rtsp:/admin:hunter2@cam.invalid", "cam.invalid"),
        ("Lost 'rtsp://a:hunter2@cam.invalid' just now", "Lost 'rtsp://cam.invalid' just now"),
        (r"C:\Users\me@club\table.jpg", r"C:\Users\me@club\table.jpg"),
        ("camera:HD Pro Webcam C920", "camera:HD Pro Webcam C920"),
    ],
)
def test_redact(text, shown):
    assert redact(text) == shown


@given(st.text(" @:/?#%&=\\é1a", max_size=6), st.text(" @:/?#%&=\\é1a", max_size=6))
def test_no_password_shows_in_a_source_or_its_refusal(before, after):
    for text in (
        f"rtsp://me:{before}SECRET{after}@cam.invalid/live",
        f"ftp://me:{before}SECRET{after}@cam.invalid",
    ):
        try:
            shown = repr(open_source(text))  # connects to nothing
        except PictureError as refusal:
            shown = str(refusal)
        assert "SECRET" not in shown


@pytest.mark.parametrize("text", ["file:///table.mp4", "udp://cam.invalid:5000", "http://", "rtsp://me:pw@"])
def test_other_addresses_are_refused(text):
    with pytest.raises(PictureError, match="address"):
        open_source(text)
