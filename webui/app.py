"""The web application: the API's routers, and the page."""

import importlib
import mimetypes
import pkgutil
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from webui import routes
from webui.access import seated_game
from webui.guard import Guard
from webui.limits import BODY_BYTES
from webui.open_games import OpenGames
from webui.problems import Problem, explain_refusals
from webui.request_bounds import within_bounds

STATIC = Path(__file__).parent / "static"
# Windows takes these from its registry, where other programs often leave them wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


class _Guarded(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Outside FastAPI's own layers, which answer some requests themselves."""
        return Guard(super().build_middleware_stack())


def create_app(open_games: OpenGames) -> FastAPI:
    app = _Guarded(
        title="Vedette",
        version=version("vedette"),
        summary="Lengths are in inches. Whoever calls from the laptop itself is the umpire.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load from the internet
        redoc_url=None,
        max_body_size=BODY_BYTES,
        dependencies=[Depends(within_bounds)],
        responses={"4XX": {"model": Problem, "description": "Refused, with the cause and cure"}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.open_games, open_games.phone_listener.app = open_games, app
    explain_refusals(app)
    for module in pkgutil.iter_modules(routes.__path__):
        if router := getattr(importlib.import_module(f"{routes.__name__}.{module.name}"), "router", None):
            app.include_router(router, prefix="/api")

    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.router.default = _page
    return app


async def _page(scope: Scope, receive: Receive, send: Send) -> None:
    """Every address outside the API is the one page, which has its own router."""
    if scope["type"] == "websocket":
        return await WebSocketClose()(scope, receive, send)
    if scope["path"].startswith("/api/") or scope["method"] not in ("GET", "HEAD"):
        raise HTTPException(404, "There is no such route. They are listed at /api/openapi.json.")
    if scope["path"] == "/" and (game := seated_game(HTTPConnection(scope))):
        return await RedirectResponse(f"/game/{game}")(scope, receive, send)
    return await FileResponse(STATIC / "index.html")(scope, receive, send)
