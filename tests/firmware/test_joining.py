import io
import sys

import cv2
import ifaddr
import numpy as np
import pytest

from kinito.firmware.joining import join_url, own_address, print_qr
from kinito.firmware.settings import ServerSettings


def plug_in(monkeypatch, **addresses):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 0), 64, name), ifaddr.IP(address, 24, name)])
        for name, address in {"lo": "127.0.0.1", **addresses}.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize(
    ("addresses", "chosen"),
    [
        ({}, "localhost"),
        ({"eth0": "169.254.3.4"}, "localhost"),
        ({"docker0": "172.17.0.1", "usb0": "192.168.7.2"}, "192.168.7.2"),
        ({"eth0": "192.168.1.5", "wlan0": "192.168.1.6"}, "192.168.1.6"),
        ({"wlan0": "192.168.1.6", "wlan1": "10.42.0.1"}, "10.42.0.1"),
        ({"Hyper-V Virtual Ethernet Adapter": "172.20.0.1", "Realtek PCIe GbE": "192.168.1.5"}, "192.168.1.5"),
        (
            {"TAP-Windows Adapter V9": "10.8.0.2", "VirtualBox Host-Only": "192.168.56.1", "ASIX": "10.0.0.7"},
            "10.0.0.7",
        ),
        ({"Intel(R) Ethernet I219": "10.0.0.7", "Intel(R) Wi-Fi 6 AX201": "192.168.1.6"}, "192.168.1.6"),
        ({"Intel(R) Wi-Fi 6": "192.168.1.6", "Wi-Fi Direct Virtual Adapter": "192.168.137.1"}, "192.168.137.1"),
    ],
)
def test_the_address_is_the_one_that_phones_can_reach(monkeypatch, addresses, chosen):
    plug_in(monkeypatch, **addresses)
    assert own_address() == chosen


def test_finding_the_address_opens_no_socket(monkeypatch):
    monkeypatch.delattr("socket.socket")
    monkeypatch.delattr("socket.getaddrinfo")
    assert own_address()


@pytest.mark.parametrize(
    ("server", "port", "base"),
    [
        (ServerSettings(), 8000, "http://10.42.0.1:8000"),
        (ServerSettings(), 80, "http://10.42.0.1"),
        (ServerSettings(host="::1"), 81, "http://[::1]:81"),
        (ServerSettings(url="http://kinito.local/"), 8000, "http://kinito.local"),
        (ServerSettings(url=" kinito.local:81"), 8000, "http://kinito.local:81"),
    ],
)
def test_the_link_carries_the_code(monkeypatch, server, port, base):
    plug_in(monkeypatch, wlan0="10.42.0.1")
    assert join_url(server, port, "ABC234") == f"{base}/?code=ABC234"


def test_a_terminal_gets_a_qr_that_scans_and_a_log_gets_none(monkeypatch):
    class Output(io.StringIO):
        encoding = "utf-8"

    url, output = "http://10.42.0.1/?code=ABC234", Output()
    monkeypatch.setattr(sys, "stdout", output)
    print_qr(url)
    assert output.getvalue() == ""
    output.isatty = lambda: True
    print_qr(url)
    lit = [[255 * (cell in half) for cell in line] for line in output.getvalue().splitlines() for half in ("█▀", "█▄")]
    picture = np.pad(np.kron(np.uint8(lit[:-1]), np.ones((8, 8), np.uint8)), 16, constant_values=255)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == url
