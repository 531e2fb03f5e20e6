"""The battle report, and the log as data."""

from fastapi import APIRouter, Response

from battle.report import Form, report
from webui.access import Anyone
from webui.transfers import download

router = APIRouter(prefix="/games/{game}", tags=["reports"])


@router.get("/report/{form}", response_class=Response)
def fetch_report(who: Anyone, form: Form) -> Response:
    """It holds no secret until the game is over. Markdown comes zipped with its pictures."""
    document = report(who.served.battle.path, form)
    return download(document.content, document.name, document.media_type)
