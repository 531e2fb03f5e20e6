from dataclasses import replace

import numpy as np
import pytest

from support.media import card, write_video
from vision.sources import open_source


@pytest.fixture
def clip(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.sources.skimming.LEAST_PIXELS", 0)
    pictures = [np.roll(card(), step, axis=1) for step in range(40)]
    return open_source(write_video(tmp_path / "clip.mp4", pictures, [step / 20 for step in range(40)]))


def test_skimming_accounts_for_every_frame_and_spoils_none(clip):
    whole, skimmed = {frame.time: frame for frame in clip}, list(replace(clip, skim=True))
    assert len(skimmed) < len(whole)
    assert [time for frame in skimmed for time in (*frame.passed_over, frame.time)] == pytest.approx(
        list(whole)
    )
    assert all(len(frame.passed_over) <= 1 for frame in skimmed)
    assert max(np.abs(frame.grey.astype(int) - whole[frame.time].grey).mean() for frame in skimmed) < 0.5


def test_a_slow_video_is_not_skimmed(clip, monkeypatch):
    monkeypatch.setattr("vision.sources.skimming.LEAST_RATE", 25)
    assert len(list(replace(clip, skim=True))) == 40
