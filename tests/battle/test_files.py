import errno
from pathlib import Path

import pytest

from battle.files import write_output
from rules.errors import Refused


def test_a_full_disk_leaves_the_old_file_and_no_part(tmp_path, monkeypatch):
    def fill(path, content):
        path.write_text("ne", encoding="utf-8")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_output(report := tmp_path / "report.html", b"old")
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(Refused, match=r"report\.html can't be written: No space"):
        write_output(report, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
