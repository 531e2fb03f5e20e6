"""The way in from the hall's network. It stays shut until the umpire invites phones."""

import threading
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address

import ifaddr
from starlette.types import ASGIApp

from rules.errors import Refused
from webui.guard import for_guests
from webui.listener import DEFAULT_PORT, Listener, bind

# Adapters that belong to containers, virtual machines and tunnels lead to no phone in the hall.
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "utun",
    "tun",
    "virtualbox",
    "vmware",
    "hyper-v",
)


def network_addresses(adapters: Iterable[ifaddr.Adapter] | None = None) -> list[str]:
    """This machine's addresses on local networks, the likeliest first. Nothing is sent to find them."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in (ifaddr.get_adapters() if adapters is None else adapters)
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ((address := IPv4Address(ip.ip)).is_loopback or address.is_link_local or address.is_global)
    ]
    return [address for *_, address in sorted(found)]


class PhoneListener:
    app: ASGIApp  # which hangs the door when it is created

    def __init__(self, addresses: Callable[[], list[str]]) -> None:
        self._addresses = addresses
        self._listeners: dict[str, Listener] = {}
        self._lock = threading.Lock()

    @property
    def urls(self) -> list[str]:
        return [listener.url for listener in self._listeners.values()]

    def open(self, port: int) -> int:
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
                    new[address] = old.pop(address) if address in old else self._listen(address, port)
                except Refused as refusal:  # such as an adapter that is down
                    trouble = refusal
            self._listeners = new
        for listener in old.values():
            listener.close()
        if not new:
            raise trouble
        return next(iter(new.values())).port

    def _listen(self, address: str, port: int) -> Listener:
        return Listener(for_guests(self.app), bind(address, port or DEFAULT_PORT, exact=False))

    def close(self) -> None:
        with self._lock:
            old, self._listeners = self._listeners, {}
        for listener in old.values():
            listener.close()
