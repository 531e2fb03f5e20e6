"""Sends a film without holding its file open, since Windows can neither replace nor delete an open file."""

import os
import re
from collections.abc import Iterator
from email.utils import formatdate
from pathlib import Path
from urllib.parse import quote

from fastapi import HTTPException
from fastapi.responses import StreamingResponse
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

PIECE_BYTES = 1 << 20


class _Replaced(Exception):
    pass


class FilmStream(StreamingResponse):
    """The whole file, or the one range of it that a video player asks for."""

    def __init__(self, path: Path, asked: Headers) -> None:
        found = path.stat()
        size, version = found.st_size, _version(found)
        headers = {
            "Accept-Ranges": "bytes",
            "ETag": version,
            "Last-Modified": formatdate(found.st_mtime, usegmt=True),
            "Content-Disposition": f"inline; filename*=UTF-8''{quote(path.name)}",
        }
        same_film = asked.get("if-range", version) in (version, headers["Last-Modified"])
        part = _range(asked.get("range", ""), size) if same_film else None
        start, end = part or (0, size)
        headers["Content-Length"] = str(end - start)
        if part:
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
        super().__init__(_pieces(path, version, start, end), 206 if part else 200, headers, "video/mp4")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        except* _Replaced:
            pass  # the reply is left unfinished, so no player joins the halves of two films


def _version(found: os.stat_result) -> str:
    return f'"{found.st_mtime_ns}-{found.st_size}"'


def _range(header: str, size: int) -> tuple[int, int] | None:
    if not (found := re.fullmatch(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", header)):
        return None
    first, last, tail = found.groups()
    start = max(size - int(tail), 0) if tail else int(first)
    end = min(int(last) + 1, size) if last else size
    if start >= end:
        raise HTTPException(416, "The film has no such part.", {"Content-Range": f"bytes */{size}"})
    return start, end


def _pieces(path: Path, version: str, start: int, end: int) -> Iterator[bytes]:
    for at in range(start, end, PIECE_BYTES):
        try:
            with path.open("rb") as file:
                if _version(os.fstat(file.fileno())) != version:
                    raise _Replaced
                file.seek(at)
                piece = file.read(min(PIECE_BYTES, end - at))
        except OSError:
            raise _Replaced from None
        yield piece
