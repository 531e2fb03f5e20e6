"""The battle report, and the log as data."""

from urllib.parse import quote

from fastapi import APIRouter, Response

from battle.report import Form, report
from webui.access import Anyone

router = APIRouter(prefix="/games/{game}", tags=["reports"])


@router.get("/report/{form}", response_class=Response)
def fetch_report(who: Anyone, form: Form) -> Response:
    """It holds no secret until the game is over. Markdown comes zipped with its pictures."""
    document = report(who.room.battle.path, form)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(document.name)}"}
    return Response(document.content, media_type=document.media_type, headers=headers)
