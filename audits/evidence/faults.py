"""Saying, by the name that people know it by, that a stored file is missing or damaged."""

from django.core.files import File
from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal


def fault_in_words(name: str, filename: str) -> str:
    """What is wrong with the stored file `name`, or nothing if it is whole. Reads the file through."""
    fault = storage.fault(name)
    if fault is None:
        return ""
    if fault == "missing":
        message = _("The stored file of “%(name)s” is missing. The administrator can take it from a backup.")
    else:
        message = _(
            "The stored file of “%(name)s” has been altered or damaged. The administrator can take it from a backup."
        )
    return message % {"name": filename}


def open_whole(name: str, filename: str) -> File:
    """Open a stored file, or refuse with what is wrong with it."""
    if fault := fault_in_words(name, filename):
        raise Refusal(fault)
    return storage.vault.open_unchecked(name)
