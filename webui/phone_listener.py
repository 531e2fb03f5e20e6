"""The ways in from the hall's network. Each stays shut until the umpire invites phones."""

import threading
from collections.abc import Callable
from functools import partial

from starlette.types import ASGIApp

from rules.errors import Refused
from webui.guard import for_cameras, for_guests
from webui.listener import Listener, bind
from webui.network import PhonePort

_FLAG = "--phone-port"


class _OnEachAddress:
    def __init__(self, addresses: Callable[[], list[str]]) -> None:
        self._addresses = addresses
        self._listeners: dict[str, Listener] = {}
        self._lock = threading.Lock()

    @property
    def urls(self) -> list[str]:
        return [listener.url for listener in self._listeners.values()]

    def _open(self, listen: Callable[[str], Listener]) -> int:
        """Listens on every local address, following a change of network. Gives the port that it got."""
        trouble = Refused(
            "This laptop is on no local network. Join the same Wi-Fi as the phones, or one phone's "
            "hotspot, and try again. No internet is needed."
        )
        new: dict[str, Listener] = {}
        with self._lock:
            old = dict(self._listeners)
            for address in self._addresses():
                try:
                    new[address] = old.pop(address) if address in old else listen(address)
                except Refused as refusal:  # such as an adapter that is down
                    trouble = refusal
            self._listeners = new
        for listener in old.values():
            listener.close()
        if not new:
            raise trouble
        return next(iter(new.values())).port

    def close(self) -> None:
        with self._lock:
            old, self._listeners = self._listeners, {}
        for listener in old.values():
            listener.close()


class PhoneListener(_OnEachAddress):
    """Plain HTTP, for seats and photos."""

    app: ASGIApp  # set by the app as it is created

    def __init__(self, addresses: Callable[[], list[str]], port: PhonePort) -> None:
        super().__init__(addresses)
        self._port = port

    def open(self, earlier_port: int) -> int:
        """`earlier_port` is the one in the links that phones already have, or 0."""
        port = earlier_port if earlier_port and not self._port.chosen else self._port.number
        return self._open(partial(self._listen, port))

    def _listen(self, port: int, address: str) -> Listener:
        return Listener(for_guests(self.app), bind(address, port, self._port.exact, _FLAG))


class CameraListener(_OnEachAddress):
    """HTTPS, for phones that are cameras. It serves their page and takes their pictures, and nothing else."""

    def __init__(
        self, addresses: Callable[[], list[str]], port: PhonePort, app: Callable[[], ASGIApp]
    ) -> None:
        super().__init__(addresses)
        self._port, self._app = port.number + 1 if port.number else 0, app

    def open(self) -> None:
        self._open(self._listen)

    def _listen(self, address: str) -> Listener:
        from webui.certificate import kept_certificate  # most games never need `cryptography` in memory

        certificate = kept_certificate(address)
        return Listener(for_cameras(self._app()), bind(address, self._port, False, _FLAG), certificate)
