import shutil
import ssl
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from rules.errors import Refused
from webui import certificate
from webui.certificate import kept_certificate

ADDRESS = "127.0.0.1"


def set_clock(monkeypatch, now):
    monkeypatch.setattr(certificate, "datetime", Mock(now=Mock(return_value=now)))


def test_it_is_what_apple_asks_for_and_only_its_owner_reads_it():
    path = kept_certificate("192.168.1.20")
    made = x509.load_pem_x509_certificate(path.read_bytes())
    names = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert list(map(str, names.get_values_for_type(x509.IPAddress))) == ["192.168.1.20"]
    assert (
        ExtendedKeyUsageOID.SERVER_AUTH
        in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    )
    assert made.signature_hash_algorithm.name == "sha256"
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_it_is_kept_whatever_other_networks_come():
    first = kept_certificate(ADDRESS).read_bytes()
    assert kept_certificate("10.0.0.2").read_bytes() != first == kept_certificate(ADDRESS).read_bytes()


@pytest.mark.parametrize(("year", "kept"), [(2027, True), (2030, False), (2020, False)])
def test_one_of_format_1_serves_while_it_is_in_date(monkeypatch, data_folder, year, kept):
    """The fixture's key was made for this test, and guards nothing."""
    fixture = Path(__file__).with_name("format-1") / f"{ADDRESS}.pem"
    shutil.copytree(fixture.parent, data_folder / "certificates")
    set_clock(monkeypatch, datetime(year, 1, 1, tzinfo=UTC))
    assert (kept_certificate(ADDRESS).read_bytes() == fixture.read_bytes()) == kept


@pytest.mark.parametrize("part", [slice(0), slice(400), slice(200, None)])
def test_a_damaged_one_is_made_again(part):
    path = kept_certificate(ADDRESS)
    path.write_bytes(damaged := path.read_bytes()[part])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(kept_certificate(ADDRESS))
    assert path.read_bytes() != damaged


def test_a_newer_one_is_refused_unharmed_and_the_seats_do_without(client, umpire):
    kept_certificate(ADDRESS).write_text("format = 2\nof another shape")
    with pytest.raises(Refused, match="newer Vedette"):
        kept_certificate(ADDRESS)
    assert set(umpire.links()) == {"umpire", "french", "russian", "public"}
    assert "newer Vedette" in client.post(f"{umpire.base}/camera-link").json()["detail"]
