"""One HTTP server on its own thread."""

import asyncio
import errno
import socket
import threading
import time
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from rules.errors import Refused
from vision.sources.macos import notice_cameras
from webui.limits import MESSAGE_BYTES

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8812
_PORTS_TO_TRY = 20
GOODBYE_SECONDS = 1.0  # for replies to go out once the server is stopping
_WORK_SECONDS = 30  # for the requests under way to finish their work


def bind(address: str, port: int, exact: bool = True, flag: str = "--port") -> socket.socket:
    """A listening socket on this port or, unless it must be `exact`, the first free one after it."""
    reason = "there is no such port"
    for number in range(port, min(port + (1 if exact else _PORTS_TO_TRY), 2**16)):
        try:
            return socket.create_server((address, number))
        except OSError as error:
            busy = error.errno == errno.EADDRINUSE
            reason = "it is in use, perhaps by another copy of Vedette" if busy else str(error.strerror)
    raise Refused(f"Can't listen on port {port} of {address}: {reason}. Choose another with {flag}.")


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for each connection to drain, and that of a sleeping phone never does."""
        asyncio.get_running_loop().call_later(GOODBYE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class Listener:
    def __init__(self, app: ASGIApp, bound: socket.socket, certificate: Path | None = None) -> None:
        """With a certificate, in a PEM file that also holds its key, it speaks HTTPS."""
        self.port: int = bound.getsockname()[1]
        self.url = f"{'https' if certificate else 'http'}://{bound.getsockname()[0]}:{self.port}"
        # Sockets accepted from this one inherit it. Without it, each small reply waits 40 ms.
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ssl_certfile=certificate,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws_max_size=MESSAGE_BYTES,
            ws_per_message_deflate=False,  # most of the bytes are JPEG
            timeout_graceful_shutdown=_WORK_SECONDS,
        )
        self._server = _Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([bound],), name=self.url, daemon=True)
        self._thread.start()
        while not self._server.started:
            if not self._thread.is_alive():
                raise Refused(f"The server at {self.url} could not start.")
            time.sleep(0.01)

    def wait(self) -> None:
        # An endless join can't be interrupted by Ctrl-C on Windows.
        while self._thread.is_alive():
            notice_cameras()
            time.sleep(0.25)

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
