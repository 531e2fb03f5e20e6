"""A real server on loopback, with devices that stall or send too much."""

import http.client
import json
import logging
import socket
import threading
from contextlib import closing

import pytest
from fastapi import WebSocket
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

from vision.sources.limits import PHOTO_BYTES
from webui import listener
from webui.limits import BODY_BYTES, MESSAGE_BYTES
from webui.listener import LOOPBACK, Listener, bind

UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
)


@pytest.fixture
def listening(app, caplog, monkeypatch):
    """Anything that the server would print fails the test."""
    monkeypatch.setattr(listener, "GOODBYE_SECONDS", 0.2)
    server = Listener(app, bind(LOOPBACK, 0))
    monkeypatch.setattr(logging.getLogger("uvicorn"), "propagate", True)
    yield server
    server.close()
    assert [record.getMessage() for record in caplog.get_records("call") + caplog.records] == []


def begin(server, request, headers):
    link = socket.create_connection((LOOPBACK, server.port), timeout=60)
    link.sendall(f"{request} HTTP/1.1\r\nHost: {LOOPBACK}\r\n{headers}\r\n\r\n".encode())
    return link


def test_it_stops_quietly_though_a_page_never_reads(listening, umpire, served, monkeypatch):
    sending, send_bytes = threading.Event(), WebSocket.send_bytes

    async def noted(self, data):
        await send_bytes(self, data)
        sending.set()

    monkeypatch.setattr(WebSocket, "send_bytes", noted)
    monkeypatch.setattr(served.pictures, "jpeg", lambda *_: bytes(30_000_000))  # more than a socket holds
    with begin(listening, f"GET {umpire.base}/live", UPGRADE) as link:
        assert b"101" in link.recv(20)
        for message in ('{"width": 800}', '{"got": "view"}'):
            link.sendall(Frame(Opcode.TEXT, message.encode()).serialize(mask=True))
        assert sending.wait(60)
        listening.close()
    assert served.pages == {}


def test_it_stops_quietly_though_an_upload_has_stalled(listening, umpire):
    with begin(
        listening, f"POST {umpire.base}/photo", "Content-Length: 5000\r\nExpect: 100-continue"
    ) as link:
        assert b"100 Continue" in link.recv(100)
        listening.close()


@pytest.mark.parametrize(
    ("request_line", "limit"),
    [
        ("POST /api/games", BODY_BYTES),
        ("PUT /api/draft/set-up.toml", BODY_BYTES),
        ("PUT /api/draft/photo", PHOTO_BYTES),
        ("POST {base}/photo", PHOTO_BYTES),
    ],
)
def test_too_large_a_body_is_refused_before_any_of_it_is_sent(listening, umpire, request_line, limit):
    link = begin(listening, request_line.format(base=umpire.base), f"Content-Length: {limit + 1}")
    with link, closing(http.client.HTTPResponse(link)) as reply:
        reply.begin()
        assert reply.status == 413
        assert f"{limit // 10**6} MB" in json.load(reply)["detail"]


def test_too_large_a_message_ends_its_socket_with_the_limit(listening, umpire):
    with connect(f"ws://{LOOPBACK}:{listening.port}{umpire.base}/live", proxy=None) as link:
        link.send("{}".ljust(MESSAGE_BYTES))
        assert json.loads(link.recv())["kind"] in ("update", "beat")
        with pytest.raises(ConnectionClosed, match=f"1009.*{MESSAGE_BYTES}"):
            link.send("{}".ljust(MESSAGE_BYTES + 1))
            list(link)
