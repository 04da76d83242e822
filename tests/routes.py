"""The rows of the role × URL table. Each room lists its own in tests/ROOM/routes.py."""

from dataclasses import dataclass, field

ADMINS = frozenset({"admin"})
MANAGERS = ADMINS | {"manager"}
AUDITORS = MANAGERS | {"auditor"}
READERS = AUDITORS | {"guest"}  # those who see every department's records
CONCERNED = READERS | {"member"}  # for a record of the workshop
STAFF = AUDITORS | {"member", "outsider"}
SIGNED_IN = STAFF | {"guest"}
ANYONE = SIGNED_IN | {"anonymous"}


@dataclass
class Route:
    """Who may get and who may post. Everyone else must be refused; a method left out is not tried."""

    name: str
    args: list = field(default_factory=list)
    get: frozenset | None = None
    post: frozenset | None = None
    data: dict = field(default_factory=dict)  # a function in it is called for each request, to make a file
    json: bool = False  # post the data as JSON


def form(name, args, who):
    return Route(name, args, get=who, post=who)
