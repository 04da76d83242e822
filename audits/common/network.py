"""The addresses at which other machines reach this one."""

import ipaddress
import re
import socket
import subprocess
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import psutil

REMEMBERED_FOR = 10  # seconds: Windows is slow to list its adapters
LINUX_ROUTES = Path("/proc/net/route")
# Columns: adapter, destination, gateway, flags, two counts, metric, mask.
LINUX_DEFAULT_ROUTE = re.compile(r"^(\S+)\s+0{8}\s+(?:\S+\s+){4}(\d+)\s+0{8}\s", re.MULTILINE)
# Columns: destination, mask, gateway, own address, metric. The headings are in the system's language.
WINDOWS_DEFAULT_ROUTE = re.compile(r"^ *0\.0\.0\.0 +0\.0\.0\.0 +[\d.]+ +([\d.]+) +(\d+)", re.MULTILINE)
UNREACHABLE = (
    "192.168.56.",  # VirtualBox's network for its own guests
    "198.18.",  # proxy programs, which also take over the default route
)
OFFICE = ("192.168.", "10.")  # the other private ranges are mostly those of containers and virtual machines


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses as they are now. The one that a phone most likely reaches comes first."""
    return _remembered_addresses(period=int(time.monotonic() / REMEMBERED_FOR))


@lru_cache(maxsize=1)
def _remembered_addresses(period: int) -> list[str]:
    return find_addresses()


def find_addresses() -> list[str]:
    working = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    adapter_of = {}
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if name in working and entry.family == socket.AF_INET and not entry.address.startswith("169.254."):
                adapter_of[entry.address] = name
    metrics = _default_routes()

    def rank(address: str) -> tuple[bool, bool, float, bool]:
        metric = metrics.get(address if psutil.WINDOWS else adapter_of[address], float("inf"))
        return is_loopback(address), address.startswith(UNREACHABLE), metric, not address.startswith(OFFICE)

    return sorted(adapter_of, key=rank) or ["127.0.0.1"]


def _default_routes() -> dict[str, int]:
    """The metric of each default route (the lowest is used), by its own address on Windows and its adapter on Linux."""
    routes = []
    with suppress(OSError, subprocess.SubprocessError):  # other systems: no route is known
        if psutil.WINDOWS:
            table = subprocess.run(["route", "print", "-4"], capture_output=True, timeout=5).stdout
            routes = WINDOWS_DEFAULT_ROUTE.findall(table.decode("ascii", "replace"))
        else:
            routes = LINUX_DEFAULT_ROUTE.findall(LINUX_ROUTES.read_text("utf-8"))
    return {name: int(metric) for name, metric in routes}


def is_loopback(host: str) -> bool:
    """Whether only this machine can use the name or address."""
    return host == "localhost" or (is_ip_address(host) and ipaddress.ip_address(host.strip("[]")).is_loopback)


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True
