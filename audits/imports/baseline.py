"""What a row held when it was exported, small enough for a hidden cell: a short digest of each field."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.conf import settings
from django.utils.crypto import salted_hmac

from audits.office.cells import BLANK

SIZE = 10  # characters of one digest


def digest(text: str) -> str:
    """The same for texts that differ only as a spreadsheet program may save them: in spacing and line ends."""
    spaced = " ".join(text.strip(BLANK).split()).replace("\0", "")
    return hashlib.blake2s(spaced.encode()).hexdigest()[:SIZE] if spaced else "0" * SIZE


def stamp(texts: Iterable[str]) -> str:
    """The cell for an export's hidden Version column. Its letter keeps it from being read as a number."""
    return "v" + "".join(map(digest, texts))


def read_stamp(cell: str, names: Sequence[str]) -> dict[str, str]:
    """The digest of each field, in the order they were stamped; nothing for a cell that was emptied or altered."""
    digests = cell.strip()[1:]
    if len(digests) != SIZE * len(names):
        return {}
    return {name: digests[SIZE * index : SIZE * (index + 1)] for index, name in enumerate(names)}


def row_id(scope: str, pk: int) -> str:
    """The cell for an export's hidden Row ID column. It means nothing to another scope, or on another site."""
    return f"r{_mark(scope, settings.SECRET_KEY)}{pk}"


def read_row_id(cell: str, scope: str) -> int | None:
    match = re.fullmatch(rf"r{_mark(scope, settings.SECRET_KEY)}([0-9]{{1,18}})", cell.strip())
    return int(match[1]) if match else None


def is_row_id(cell: str) -> bool:
    """Whether any site wrote it, in any scope."""
    return bool(re.fullmatch(r"r[0-9a-f]{8}[0-9]+", cell.strip()))


@lru_cache(maxsize=64)
def _mark(scope: str, secret: str) -> str:
    # The salt is in the ids of every export that people keep, so it must never change.
    return salted_hmac("audits.imports.baseline", scope, secret, algorithm="sha256").hexdigest()[:8]
