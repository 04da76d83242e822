"""Where the server can listen, and the names by which people reach it."""

import ipaddress
import socket
import time

import psutil
from django.utils.translation import gettext as _

from audits.common.errors import Refusal

OFFICE_FIRST = ("192.168.", "10.")  # the other private ranges are mostly those of containers and virtual machines


def free_address(host: str, port: int) -> str:
    """Granian shares a port that is in use without a word, so try it first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        details = {"host": host, "port": port, "cause": error}
        raise Refusal(_("Cannot listen on %(host)s, port %(port)s: %(cause)s") % details) from error


def reachable_names(address: str) -> list[str]:
    """The one that a phone most likely reaches comes first."""
    if not ipaddress.ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    working = {name for name, card in psutil.net_if_stats().items() if card.isup}
    entries = (entry for name, card in psutil.net_if_addrs().items() if name in working for entry in card)
    names = [entry.address for entry in entries if entry.family == socket.AF_INET]
    usable = (name for name in names if not ipaddress.ip_address(name).is_link_local)
    return sorted(usable, key=lambda name: (is_loopback(name), *(not name.startswith(each) for each in OFFICE_FIRST)))


def wait_until_listening(address: str, port: int) -> None:
    own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        try:
            return socket.create_connection((own, port), timeout=5).close()
        except OSError:
            time.sleep(0.05)


def is_loopback(name: str) -> bool:
    return ipaddress.ip_address(name.strip("[]")).is_loopback
