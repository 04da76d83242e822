"""An import's steps: keep the file, note what the person settles, and apply all of it or nothing."""

import pickle
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import storage
from audits.common.errors import Refusal
from audits.imports.importer import Importer, importers
from audits.imports.models import Upload
from audits.imports.plan import Plan, RowState
from audits.office import limits
from audits.office.grids import SheetGrid, read_grids
from audits.office.tables import Layout, SheetTable

MOST_WAITING = 20  # uploads of one person; a further one clears their oldest


def start(importer: Importer, file: File) -> Upload:
    """Keep a file that can be read as a table."""
    grids = read_grids(file.read(limits.MAX_BYTES + 1))
    upload = Upload.objects.create(
        importer=_key_of(importer),
        target=importer.target,
        by=importer.user,
        file=storage.store(file),
        filename=(file.name or "")[-255:],
    )
    _keep(upload, grids)
    for old in Upload.objects.visible_to(importer.user).order_by("-touched_at")[MOST_WAITING:]:
        discard(old)
    return upload


def _key_of(importer: Importer) -> str:
    keys = {importer_class: key for key, importer_class in importers().items()}
    return keys[type(importer)]


def waiting(importer: Importer) -> list[Upload]:
    """The person's unfinished imports of this kind."""
    own = Upload.objects.visible_to(importer.user).defer("answers")
    return list(own.filter(importer=_key_of(importer), target=importer.target).order_by("-touched_at"))


def importer_of(upload: Upload, user: User) -> Importer:
    return importers()[upload.importer](user, upload.target)


def grids_of(upload: Upload) -> list[SheetGrid]:
    """The file's sheets. They are kept, as each reading of a workbook starts a process."""
    with suppress(FileNotFoundError):
        return pickle.loads(_kept(upload).read_bytes())
    with upload.file.open("rb") as file:
        return _keep(upload, read_grids(file.read()))


def _kept(upload: Upload) -> Path:
    return storage.cache_path("imports", storage.checksum(str(upload.file)))


def _keep(upload: Upload, grids: list[SheetGrid]) -> list[SheetGrid]:
    with storage.written_whole(_kept(upload)) as file:
        pickle.dump(grids, file)
    return grids


def layouts_of(upload: Upload) -> dict[str, Layout]:
    return {
        sheet: Layout(header_row, None if columns is None else dict(columns))
        for sheet, (header_row, columns) in upload.layouts.items()
    }


def tables_of(upload: Upload, importer: Importer) -> list[SheetTable]:
    return importer.read(grids_of(upload), layouts_of(upload))


def plan_of(upload: Upload, importer: Importer, tables: list[SheetTable]) -> Plan:
    importer.plan(tables, plan := Plan(upload.answers))
    return plan


def lay_out(upload: Upload, sheet: str, layout: Layout) -> None:
    columns = None if layout.columns is None else list(layout.columns.items())
    _note(upload, layouts=upload.layouts | {sheet: [layout.header_row, columns]})


def settle(upload: Upload, answers: Mapping[str, str]) -> None:
    """An empty answer takes the earlier one back."""
    _note(upload, answers={key: answer for key, answer in (upload.answers | answers).items() if answer})


def _note(upload: Upload, **values: object) -> None:
    Upload.objects.filter(pk=upload.pk).update(touched_at=timezone.now(), **values)
    vars(upload).update(values)


def apply(upload: Upload, importer: Importer, fingerprint: str, ticked_since: Collection[str] = ()) -> Plan:
    """Write what the preview with this fingerprint showed, unless the plan is another by now."""
    tables = tables_of(upload, importer)
    with transaction.atomic():
        if not Upload.objects.select_for_update().filter(pk=upload.pk).first():
            raise Refusal(_("This file has already been imported or discarded."))
        importer.hold()
        plan = plan_of(upload, importer, tables)
        if plan.fingerprint(ticked_since) != fingerprint:
            raise Refusal(_("The records or your choices have changed since the preview. Check it again."))
        if plan.having(RowState.UNSETTLED, RowState.CONFLICT):
            raise Refusal(_("Some rows are still to be settled or left out."))
        entries = plan.having(RowState.NEW, RowState.CHANGED)
        importer.prepare(entries)
        importer.apply(entries, upload.filename)
        discard(upload)
    return plan


def discard(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
    _kept(upload).unlink(missing_ok=True)
    storage.release(str(upload.file))
