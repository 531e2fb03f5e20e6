import shutil
from types import SimpleNamespace

import pytest

from battle.doctor import examine
from vision.sources import usb
from vision.tags import reading


@pytest.fixture(autouse=True)
def no_cameras(monkeypatch):
    monkeypatch.setattr(usb, "list_cameras", list)


def faults():
    return {finding.part: finding.detail for finding in examine() if finding.verdict == "FAULT"}


def test_a_sound_install_has_no_fault():
    verdicts = {finding.part: finding.verdict for finding in examine()}
    assert [verdicts[part] for part in ("Detector", "Photos", "Encoder", "Cameras")] == [
        "ok",
        "ok",
        "ok",
        "note",
    ]


def test_one_fault_hides_no_other(monkeypatch):
    monkeypatch.setattr(reading, "read_tags", lambda *_: [])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    found = faults()
    assert list(found) == ["Detector", "Disk"]
    assert "Clear some space" in found["Disk"]


def test_a_data_folder_that_cannot_be_made(data_folder):
    data_folder.write_bytes(b"")
    assert "VEDETTE_DATA" in faults()["Disk"]
