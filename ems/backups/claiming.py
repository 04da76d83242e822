"""Deciding whether the stored files and the backups belong to the database, and marking them if they do."""

from itertools import islice

from audits.accounts import setup
from audits.accounts.models import SiteKey
from audits.common import storage
from ems.backups import identity, shelf


def claim_storage() -> None:
    """At each start. Where anything speaks against it, nothing is marked, and `identity.agrees()` is false."""
    own, marks = SiteKey.current(), identity.of_file_store()
    if own in marks:
        if identity.of_data_folder() not in marks:  # this is another machine of the same site
            identity.give_data_folder(own)
        return
    if not identity.of_data_folder() and _another_database_was_here():
        _stand_in_for_lost_database(marks)
    if not own:
        own = _key_for_database()
        identity.give_database(own)
    if identity.data_folder_agrees():
        identity.give_data_folder(own)
        if not marks or _cites_a_stored_file():
            identity.mark_file_store(own)


def accept_records() -> None:
    """A person has said that this is the right database. What the other one left is still never cleared away."""
    own = SiteKey.current()
    identity.mark_file_store(own)
    identity.give_data_folder(own)


def forget_other_sites() -> None:
    """A person has said that no other site uses the file store any more, so the sweep may clear its files away."""
    for key in identity.others_in_file_store():
        identity.unmark_file_store(key)


def _another_database_was_here() -> bool:
    """Whether there are files or backups that this database cannot have made."""
    if has_stored_files() and not _cites_a_stored_file():
        return True
    return _has_backups_of_earlier_database()


def _has_backups_of_earlier_database() -> bool:
    own, began = SiteKey.current(), identity.records_began()
    former_key = identity.of_data_folder() or identity.first_key()
    for backup in shelf.backups():
        if not backup.manifest or backup.manifest.time >= began or backup.belongs_to(own):
            continue
        # With an administrator, this is either a site that shares the folder, or one that was set up over a lost one.
        if setup.is_needed() or (backup.manifest.files and backup.belongs_to(former_key)):
            return True
    return False


def _stand_in_for_lost_database(marks: set[str]) -> None:
    """It was lost before it had a key. Give it one now, so that the loss is remembered and a restore takes it over."""
    key = identity.first_key()
    if not marks and has_stored_files():
        identity.mark_file_store(key)
    identity.give_data_folder(key)


def _key_for_database() -> str:
    of_data_folder = identity.of_data_folder()
    if not of_data_folder:
        return identity.first_key()
    if setup.is_needed() or _another_database_was_here():
        return identity.new_key()
    return of_data_folder  # the site went back to a version that has no keys, and is upgraded again


def has_stored_files() -> bool:
    return any(storage.STORED_NAME.fullmatch(name) for name, _written in storage.vault.inventory())


def _cites_a_stored_file() -> bool:
    names = (name for name, _written in storage.vault.inventory())
    while batch := list(islice(names, 500)):
        if storage.cited(batch):
            return True
    return False
