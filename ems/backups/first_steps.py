"""The one-time links that the console prints for a site that is new, or has lost its database."""

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from audits.accounts import setup
from ems.backups import identity


def console_lines(url: str) -> list[str]:
    """The addresses are written out: `reverse` would load every view into the process of `serve`."""
    if not identity.agrees():
        link = f"{url}/settings/backups/recover/{recovery_token()}/"
        return [str(identity.DISAGREEMENT), _("Restore a backup with this one-time link: %(link)s") % {"link": link}]
    if setup.is_needed():
        link = f"{url}/setup/{setup.token()}/"
        return [_("Create the administrator with this one-time link: %(link)s") % {"link": link}]
    return []


def may_recover() -> bool:
    return setup.is_needed() or not identity.agrees()


def recovery_token() -> str:
    state = f"{identity.of_database()} {identity.of_data_folder()} {setup.token() if setup.is_needed() else ''}"
    return salted_hmac("restore a backup", state, algorithm="sha256").hexdigest()[:32]
