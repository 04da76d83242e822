"""The port on which the server listens."""

import socket
import sys
from contextlib import suppress

from django.utils.translation import gettext as _

from audits.common.errors import Refusal

CONNECTIONS = 4096  # that one web process keeps open. More wait until one ends.
LOOPBACK_FOR_ALL = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def free_address(host: str, port: int) -> str:
    """The host's IP address. Granian shares a port that is in use without a word, so try it first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        details = {"host": host, "port": port, "cause": error}
        raise Refusal(_("Cannot listen on %(host)s, port %(port)s: %(cause)s") % details) from error


def is_listening(address: str, port: int) -> bool:
    try:
        socket.create_connection((LOOPBACK_FOR_ALL.get(address, address), port), timeout=5).close()
    except OSError:
        return False
    return True


def allow_many_open_files() -> None:
    """A connection may have a file open too. Linux allows 1,024 in all and macOS 256, unless a program asks."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS if most == resource.RLIM_INFINITY else min(2 * CONNECTIONS, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, wanted), most))
