"""The link that joins a phone to the table, and its QR in the terminal."""

import re
import sys
from ipaddress import IPv4Address

import ifaddr
import segno

from kinito.firmware.settings import ServerSettings

HOTSPOT_ADDRESS = "10.42.0.1"

_EVERY_ADDRESS = ("", "0.0.0.0", "::")
_HOTSPOTS = (HOTSPOT_ADDRESS, "192.168.137.1")  # ours, and Windows's own
# Interfaces that phones are likely on, and those that they never are. Windows gives a description in place of a name.
_LIKELY = (re.compile(r"^wl|^ap\d|wi-?fi|wireless|wlan|802\.11"), re.compile(r"^en|^eth|ethernet|gbe"))
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|wg)"
    r"|virtual|hyper-v|vpn|tunnel|tap-|wireguard|tailscale|zerotier|hamachi|loopback|bluetooth"
)


def join_url(server: ServerSettings, port: int, code: str) -> str:
    base = server.url.strip()
    if not base:
        host = own_address() if server.host in _EVERY_ADDRESS else server.host
        base = (f"[{host}]" if ":" in host else host) + ("" if port == 80 else f":{port}")
    return f"{'' if '://' in base else 'http://'}{base.rstrip('/')}/?code={code}"


def own_address() -> str:
    """The one that phones are likeliest to reach, read off the interfaces: nothing is sent."""
    found = [
        (adapter.nice_name.lower(), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    usable = [(name, address) for name, address in found if not (address.is_loopback or address.is_link_local)]
    return str(min(usable, key=lambda pair: _unlikeliness(*pair))[1]) if usable else "localhost"


def _unlikeliness(name: str, address: IPv4Address) -> tuple[bool, bool, int]:
    kind = next((rank for rank, likely in enumerate(_LIKELY) if likely.search(name)), len(_LIKELY))
    return str(address) not in _HOTSPOTS, bool(_VIRTUAL.search(name)), kind


def print_qr(url: str) -> None:
    """Only the QR, and only on a terminal: in a log it would be noise."""
    if sys.stdout.isatty():
        # Half blocks keep it small, but not every encoding has them.
        compact = (sys.stdout.encoding or "").lower().startswith("utf")
        segno.make(url, micro=False).terminal(compact=compact, border=2)
