"""Files going up and down."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request, Response

from vision.sources.limits import PHOTO_BYTES

_BYTES = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}
# The options of a route that takes an `Upload`, and of one that takes a photo so.
TAKES_BYTES = {"requestBody": _BYTES}
TAKES_PHOTO: dict[str, Any] = {"max_body_size": PHOTO_BYTES, "openapi_extra": TAKES_BYTES}


async def _body(request: Request) -> bytes:
    """As a route's last dependency, a large body is read only once its sender has been let in."""
    return await request.body()


Upload = Annotated[bytes, Depends(_body)]


def download(content: str | bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, media_type=media_type, headers=headers)
