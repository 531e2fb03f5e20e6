"""Every refusal reaches the page in one shape: a sentence that a player can act on."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from battle.corner_taps import CornersNeeded
from battle.live.play import Stale
from battle.saved.journal import NotFound, NotSaved, PutAway
from calibration.errors import PictureError
from rules.errors import Faults, NotYours, Refused


class NoSeat(Refused):
    def __init__(self) -> None:
        super().__init__("This device has no seat in that game. Ask the umpire for a QR code, and scan it.")


class NoSuchGame(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such game. It may have been deleted, or was a demo that has ended.")


_STATUSES = {
    NoSeat: 401,
    NotYours: 403,
    NotFound: 404,
    Stale: 409,
    PutAway: 409,
    CornersNeeded: 412,
    NotSaved: 507,
}


class Problem(BaseModel):
    detail: str
    faults: list[str] = []
    detail_cm: str = ""  # the same sentence with its lengths in centimetres, if it has any


def refusal(status: int, detail: str, faults: list[str] | None = None, detail_cm: str = "") -> JSONResponse:
    # A fault may quote a lone surrogate from the request, which has no encoding.
    texts = [text.encode(errors="replace").decode() for text in (detail, detail_cm, *(faults or []))]
    return JSONResponse(Problem(detail=texts[0], detail_cm=texts[1], faults=texts[2:]).model_dump(), status)


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(Refused)
    @app.exception_handler(PictureError)
    async def refused(_: Request, error: Exception) -> JSONResponse:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
        metric = error.message("cm") if isinstance(error, Refused) else ""
        faults = error.faults if isinstance(error, Faults) else None
        return refusal(status, str(error), faults, "" if metric == str(error) else metric)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:20]]
        return refusal(422, "\n".join(["The request is not valid.", *faults]), faults)

    @app.exception_handler(HTTPException)
    async def turned_down(_: Request, error: HTTPException) -> JSONResponse:
        reply = refusal(error.status_code, error.detail)
        reply.headers.update(error.headers or {})
        return reply

    @app.exception_handler(ClientDisconnect)
    async def cut_off(_: Request, error: ClientDisconnect) -> JSONResponse:
        """Nobody hears this, but a phone that drops off the Wi-Fi is no fault to print."""
        return refusal(400, "The upload was cut off. Send it again.")

    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> JSONResponse:
        return refusal(
            500, "Vedette hit a fault. All that was accepted is saved; its window has the details."
        )
