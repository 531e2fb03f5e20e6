"""Keeps other web sites, and other names for this machine, away from the server."""

import re
from collections import defaultdict

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vision.sources.limits import PHOTO_BYTES
from webui.limits import BODY_BYTES, FRAME_BYTES, RateLimit
from webui.problems import refusal

_GUEST, _CAMERA = "vedette.guest", "vedette.camera"
_CAMERA_PATHS = re.compile(r"/camera|/static/[\w.-]+|/api/camera/\w+")
_LAPTOP_NAMES = {"127.0.0.1", "localhost"}
_TOO_LARGE = (
    f"That is over the limit: {PHOTO_BYTES // 10**6} MB for a photo, {FRAME_BYTES // 10**6} MB for a live camera's "
    f"picture, and {BODY_BYTES // 10**6} MB for anything else. Send a smaller file."
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob: data:; font-src 'self'; media-src 'self'; connect-src 'self' ws://{host}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def for_guests(app: ASGIApp) -> ASGIApp:
    """The app as it is served on the hall's network, where nobody is trusted without a seat."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, _GUEST: True}, receive, send)

    return marked


def for_cameras(app: ASGIApp) -> ASGIApp:
    """The app as it is served over HTTPS, where even a seat's cookie opens nothing."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, _CAMERA: True}, receive, send)

    return for_guests(marked)


def is_camera(scope: Scope) -> bool:
    return _CAMERA in scope


def is_guest(scope: Scope) -> bool:
    return _GUEST in scope


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._rate_limits: defaultdict[str, RateLimit] = defaultdict(RateLimit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if objection := self._objection(scope, headers):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await objection(scope, receive, send)

        too_large = False

        async def send_guarded(message: Message) -> None:
            nonlocal too_large
            if too_large := too_large or message.get("status") == 413:
                return  # Starlette's own words give no limit and no cure
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value.format(host=headers["host"]))
            await send(message)

        await self._app(scope, receive, send_guarded)
        return await refusal(413, _TOO_LARGE)(scope, receive, send) if too_large else None

    def _objection(self, scope: Scope, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        names = {scope["server"][0]} if is_guest(scope) else _LAPTOP_NAMES
        # No cookie counts on the cameras' listener, so another name for it gives a web site nothing.
        known = re.fullmatch(r"[\w.-]+", name) if is_camera(scope) else name in names
        if not known or (port and not port.isdecimal()):
            return refusal(403, "Vedette is not served under that name. Use the address that it gave you.")
        # Another site may link to a page, but not to the API, where a visit alone can start work.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        origin = f"{'https' if is_camera(scope) else 'http'}://{host}"
        if headers.get("origin", origin) != origin or (foreign and scope["path"].startswith("/api/")):
            return refusal(403, "Vedette takes no requests from other web sites.")
        if is_camera(scope) and not _CAMERA_PATHS.fullmatch(scope["path"]):
            return refusal(
                403, "This address is only for a phone that is a camera. Scan the camera's QR code."
            )
        if is_guest(scope) and not self._rate_limits[scope["client"][0]].spend():
            return refusal(429, "Too many requests from this device. Wait a moment.")
        return None
