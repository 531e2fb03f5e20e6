"""Where on the hall's network invited devices find this laptop."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr

from rules.errors import Refused
from webui.listener import DEFAULT_PORT

# Linux and macOS give short names, and Windows a description. A Mac laptop's Wi-Fi is en0.
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
# Containers, virtual machines and tunnels seldom lead to a phone in the hall.
_VIRTUAL = re.compile(
    r"^(br[-\d]|veth|virbr|vbox|vmnet|vnic|u?tun|tap|wg|zt|ppp|ipsec|feth|lx[cd]|cni|podman)"
    r"|docker|bridge|virtual|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx|hamachi",
    re.IGNORECASE,
)
_LEAST_HOSTS_PREFIX = 30  # a longer prefix leaves no room for a phone, as on a VPN's link


@dataclass(frozen=True)
class PhonePort:
    """The port for seats and photos. Phones that are cameras get the one after it."""

    number: int = DEFAULT_PORT  # 0 is any
    chosen: bool = False  # by the umpire, so it overrules the port that a game's phones had before
    exact: bool = False  # or else the next free one will do


def network_addresses(adapters: Iterable[ifaddr.Adapter] | None = None) -> list[str]:
    """This machine's addresses on local networks, the likeliest first. Nothing is sent to find them."""
    found = [
        (_rank(adapter, ip), address)
        for adapter in (ifaddr.get_adapters() if adapters is None else adapters)
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ((address := IPv4Address(ip.ip)).is_loopback or address.is_link_local or address.is_global)
    ]
    return [str(address) for _, address in sorted(found)]


def _rank(adapter: ifaddr.Adapter, ip: ifaddr.IP) -> tuple[bool, bool, bool]:
    names = adapter.nice_name, ip.nice_name
    virtual = any(map(_VIRTUAL.search, names)) or ip.network_prefix > _LEAST_HOSTS_PREFIX
    return virtual, not any(map(_WIRELESS.search, names)), not str(ip.ip).startswith("192.168.")


def own_address(text: str) -> str:
    """The value of --listen, which goes into every link and so must be one that this machine has."""
    with_any = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips}
    try:
        if IPv4Address(text).is_loopback or text in with_any:
            return text
    except ValueError:
        pass
    choice = ", ".join([*network_addresses(), "127.0.0.1"])
    raise Refused(
        f'--listen takes one IPv4 address of this computer, and "{text}" is none. It has: {choice}.'
    )
