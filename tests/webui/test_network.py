"""Every adapter here is made up, and every listener is on loopback."""

import socket
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import ifaddr
import pytest

from rules.errors import Refused
from tests.webui.skirmish import seated
from webui import upkeep
from webui.listener import DEFAULT_PORT, LOOPBACK
from webui.network import PhonePort, network_addresses, own_address
from webui.open_games import OpenGames
from webui.serving import ServingOptions


def adapter(name, ip, prefix=24):
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name)])


def test_a_public_address_is_never_listened_on():
    named = {"lo": "127.0.0.1", "eth0": "169.254.3.4", "ppp0": "93.184.216.34", "v6": ("fe80::1", 0, 0)}
    assert network_addresses([adapter(*each) for each in named.items()]) == []


@pytest.mark.parametrize("wifi", ["wlan0", "wlp3s0", "en0", "Intel(R) Wi-Fi 6 AX201", "Realtek Wireless LAN"])
@pytest.mark.parametrize(
    "other",
    [
        *("docker0", "br0", "wg0", "tailscale0", "utun3", "bridge100", "TAP-Windows Adapter V9"),
        *(
            "Hyper-V Virtual Ethernet Adapter",
            "Cisco AnyConnect VPN",
            "Microsoft Wi-Fi Direct Virtual Adapter",
        ),
    ],
)
def test_wifi_comes_first_then_a_cable_then_what_is_virtual(wifi, other):
    adapters = [adapter(other, "192.168.0.1"), adapter("eth0", "10.0.0.5"), adapter(wifi, "172.20.10.2", 28)]
    assert network_addresses(adapters) == ["172.20.10.2", "10.0.0.5", "192.168.0.1"]


def test_a_tunnel_of_any_name_is_known_by_having_no_neighbours():
    assert network_addresses([adapter("work", "10.0.0.1", 32), adapter("eth0", "10.9.0.5")])[0] == "10.9.0.5"


@pytest.mark.parametrize("text", ["", "laptop", "0.0.0.0", "::1", "192.168.1.21", "192.168.1.20:80"])
def test_listen_takes_only_an_address_that_the_laptop_has(monkeypatch, text):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter("wlan0", "192.168.1.20")])
    assert own_address("192.168.1.20") == "192.168.1.20"
    with pytest.raises(Refused, match=r"--listen.*It has: 192\.168\.1\.20, 127"):
        own_address(text)


@pytest.mark.parametrize(
    ("options", "port"),
    [
        (ServingOptions(), PhonePort(DEFAULT_PORT)),
        (ServingOptions(port=9000), PhonePort(9000, chosen=True)),
        (ServingOptions(port=9000, listen=LOOPBACK), PhonePort(9001, chosen=True)),
        (ServingOptions(port=9000, phone_port=9100), PhonePort(9100, chosen=True, exact=True)),
    ],
)
def test_the_phones_port_follows_the_flags(options, port):
    assert options.port_for_phones(9000) == port


def test_a_phone_port_is_used_or_refused_and_never_swapped(app):
    with socket.create_server((LOOPBACK, 0)) as taken:
        number = taken.getsockname()[1]
        with pytest.raises(Refused, match="another --phone-port"):
            ServingOptions(listen=LOOPBACK, phone_port=number).port_for_phones(number)
        open_games = OpenGames(lambda: [LOOPBACK], PhonePort(number, chosen=True, exact=True))
        open_games.phone_listener.app = app
        with pytest.raises(Refused, match=r"in use.*--phone-port"):
            open_games.phone_listener.open(0)
    with closing(open_games):
        assert open_games.phone_listener.open(earlier_port=DEFAULT_PORT) == number
        assert urlsplit(open_games.phone_cameras.invite(open_games.preparation)[0]).port > number


def test_a_phone_that_polls_counts_as_connected(app, client, umpire):
    seated(app, umpire.links()["french"]).post(f"{umpire.base}/live", json={}).raise_for_status()
    assert client.post(f"{umpire.base}/live", json={}).json()["venue"]["joined"] == ["french"]


def test_the_laptop_is_kept_awake_only_while_a_game_is_open(monkeypatch, open_games, served):
    awake, released = threading.Event(), threading.Event()

    @contextmanager
    def presenting(on_fail):
        awake.set()
        yield
        released.set()

    monkeypatch.setattr(upkeep.keep, "presenting", presenting)
    monkeypatch.setattr(upkeep, "ROUND_SECONDS", 0.01)
    with closing(upkeep.Upkeep(open_games)):
        assert awake.wait(10) and not released.wait(0.1)
        open_games.put_away(served.id)
        assert released.wait(10)
