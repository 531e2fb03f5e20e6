"""Stream addresses, and keeping their passwords out of sight."""

import re
from urllib.parse import quote, unquote

from calibration.errors import PictureError

SCHEMES = ("http", "https", "rtsp", "rtsps")
# What can be wrong at an address, each to follow its name.
WRONG_LOGIN = "refused the user name or password. Check them against the camera's app."
NO_STREAM = "has no stream at that path. Copy the whole address from the camera's app."
NOT_VIDEO = (
    "is not an MJPEG or RTSP stream, nor a JPEG snapshot. Copy the video's address from the camera's app."
)
NO_ANSWER = (
    "does not answer. Check that the camera's app is running and on the same network as this computer."
)

_HOST = r"(?:\[[0-9A-Fa-f:.%\w]+\]|[\w.-]+)(?::\d{1,5})?"
_SCHEME = r"(?<![A-Za-z])[A-Za-z]{2,10}://"


def redact(text: str) -> str:
    """The text with every user name, password and token taken out of the addresses in it."""
    # An @ after an = may be in a query's password, and then what follows it is no host.
    text = re.sub(rf"({_SCHEME}).*=.*@\S*", r"\1…", text)
    # Up to the last @, because people type passwords with @, / and spaces in them unescaped.
    text = re.sub(rf"({_SCHEME}).*@", r"\1", text)
    # The same with the scheme forgotten or mistyped. A drive letter is no user name.
    text = re.sub(r"(?<!\S)(?:[^\s:\\]{2,}):\S*@", "", text)
    text = re.sub(rf"({_SCHEME}[^\s/?#]*)(\S*)", lambda found: found[1] + _plain_path(found[2]), text)
    return re.sub(r"(?i)(pass(?:word|wd)?|pwd|token)=\S*", r"\1=…", text)


def _plain_path(path: str) -> str:
    """Cameras also take secrets in the query or as a long step of the path, so only plain steps are kept."""
    plain = re.match(r"(?:/(?:[\w.-]{0,12}|[A-Za-z][a-z_-]*\d?(?:\.[a-z]+)?)(?=[/?#]|$))*", path)
    assert plain
    return path if plain[0] == path else plain[0] + "…"


def is_address(text: str) -> bool:
    return re.match(_SCHEME, text) is not None


def checked_address(text: str) -> str:
    """The address ready to open, with any password escaped."""
    scheme, rest = text.split("://", 1)
    if scheme.lower() not in SCHEMES:
        raise PictureError(
            f"{redact(text)} is not a kind of stream that Vedette reads. "
            "Use the camera's http:// (MJPEG) or rtsp:// address."
        )
    place = rf"{_HOST}(?:[/?][^\x00-\x1f]*)?"
    login = ""
    if not re.fullmatch(place, rest):
        login, _, rest = rest.rpartition("@")
        login = ":".join(quote(unquote(part), safe="") for part in login.split(":", 1)) + "@"
    if not re.fullmatch(place, rest):
        raise PictureError(
            f"That {scheme.lower()}:// address names no camera. Copy it from the camera's app; "
            "it looks like http://192.168.1.20:8080/video."
        )
    return f"{scheme.lower()}://{login}{rest.replace(' ', '%20')}"
