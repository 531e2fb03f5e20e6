"""The self-signed certificates for phones that are cameras, since a browser gives its camera only to HTTPS.

Each of the laptop's addresses has its own, kept between runs, so a phone that has passed its warning stays let in.
"""

import re
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from battle.folders import data_folder
from battle.library import write_whole
from rules.errors import Refused

FORMAT = 1
_LIFE = timedelta(days=820)  # Apple refuses any that lasts over 825
_SLACK = timedelta(days=7)  # for a wrong clock, and so that none runs out during a game


def kept_certificate(address: str) -> Path:
    """A PEM file with the key and the certificate. One that is damaged or out of date is made again."""
    path, now = data_folder("certificates") / f"{address}.pem", datetime.now(UTC)
    if not _is_usable(path, now):
        write_whole(path, f"format = {FORMAT}\n".encode() + _self_signed(address, now))
    return path


def _is_usable(path: Path, now: datetime) -> bool:
    with suppress(OSError, ValueError):
        content = path.read_bytes()
        if (found := re.match(rb"format = (\d{1,9})\b", content)) and int(found[1]) > FORMAT:
            raise Refused(f"{path} is from a newer Vedette. Upgrade, or delete it to have another made.")
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(content)
        return certificate.not_valid_before_utc < now < certificate.not_valid_after_utc - _SLACK
    return False


def _self_signed(address: str, now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Vedette on {address}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _SLACK)
        .not_valid_after(now - _SLACK + _LIFE)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(IPv4Address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
