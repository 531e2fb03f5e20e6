"""One connection to a camera at an http:// address: an MJPEG stream, or a snapshot that is fetched over and over."""

import ssl
import time
import urllib.request as web
from collections.abc import Generator
from http.client import HTTPException, HTTPResponse
from string import punctuation
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

from calibration.errors import PictureError
from vision.sources.addresses import NO_ANSWER, NO_STREAM, NOT_VIDEO, WRONG_LOGIN, checked_address, redact
from vision.sources.arrival import Arrival
from vision.sources.jpegs import jpeg_arrival
from vision.sources.mjpeg import jpegs_in

SNAPSHOT_SECONDS = 0.15  # between fetches, at the least
_WAIT_SECONDS = 4.0
_TRANSPORT_STREAM = b"G"  # the first byte of MPEG-TS
_WEB_PAGE = (
    "is a web page, not an MJPEG or RTSP stream. Use the address of the picture on that page, "
    "which often ends in /video, /shot.jpg or :81/stream."
)


def http_arrivals(address: str) -> Generator[Arrival]:
    """Pictures until the connection ends. The library's own messages may hold a secret, so none is passed on."""
    name = redact(address)
    try:
        if (yield from _arrivals(checked_address(address), name)):
            from vision.sources.streams import stream_arrivals

            yield from stream_arrivals(address)
        return
    except HTTPError as refusal:
        refusal.close()
        problem = {401: WRONG_LOGIN, 403: WRONG_LOGIN, 404: NO_STREAM}.get(
            refusal.code, f"answered with error {refusal.code}. Close anything else that is watching it."
        )
    except (OSError, HTTPException, ValueError, OverflowError):
        problem = NO_ANSWER
    raise PictureError(f"{name} {problem}")


def _arrivals(address: str, name: str) -> Generator[Arrival, None, bool]:
    """Returns whether the address turned out to be compressed video, which is FFmpeg's to read."""
    opener, url = _opener(address)
    while True:
        again, pictures = time.monotonic() + SNAPSHOT_SECONDS, 0
        reply: HTTPResponse
        with opener.open(url, timeout=_WAIT_SECONDS) as reply:
            start, streaming = reply.peek(100), reply.headers.get_content_maintype() == "multipart"
            if start.startswith(_TRANSPORT_STREAM) and not streaming:
                return True
            for jpeg in jpegs_in(reply):
                if not (jpeg or pictures or streaming):
                    break
                pictures += 1
                yield jpeg_arrival(jpeg, f"The picture from {name}")
                if "Content-Length" in reply.headers and reply.headers.get_content_maintype() == "image":
                    break  # a phone puts further pictures after a photo, such as its gain map
        if not pictures and not streaming:
            page = start.lstrip().startswith(b"<") or reply.headers.get_content_subtype() == "html"
            raise PictureError(f"{name} {_WEB_PAGE if page else NOT_VIDEO}")
        if pictures != 1:
            return False
        time.sleep(max(again - time.monotonic(), 0))


def _opener(address: str) -> tuple[web.OpenerDirector, str]:
    """An opener that knows no proxy and no scheme but HTTP's, and the address without its login."""
    parts = urlsplit(address)
    camera = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    logins = web.HTTPPasswordMgrWithDefaultRealm()
    if parts.username is not None:
        logins.add_password(None, camera, unquote(parts.username), unquote(parts.password or ""))
    # A camera on a hall's network has no certificate that anyone could check.
    any_certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    any_certificate.check_hostname, any_certificate.verify_mode = False, ssl.CERT_NONE
    opener = web.OpenerDirector()
    for handler in (
        web.HTTPHandler(),
        web.HTTPSHandler(context=any_certificate),
        web.HTTPDigestAuthHandler(logins),
        web.HTTPBasicAuthHandler(logins),
        web.HTTPRedirectHandler(),
        web.HTTPErrorProcessor(),
        web.HTTPDefaultErrorHandler(),
        web.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener, camera + quote(parts._replace(scheme="", netloc="").geturl(), safe=punctuation)
