"""Several forms in one ZIP, numbered in the order of a binder."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.evidence.archive import Archive
from audits.reports import issuing
from audits.reports.copies import Copy
from audits.reports.models import Filing
from audits.reports.registry import PrintedForm


def add_forms(archive: Archive, copies: Sequence[Copy], user: User) -> dict[PrintedForm, str]:
    """Add copies that the user may read, and their signed scans. Returns each form's number and name."""
    places = {}
    for number, form in enumerate(dict.fromkeys(copy.form for copy in copies), 1):
        places[form], same = f"{number:02} {form.name}", [copy for copy in copies if copy.form == form]
        for filename, content in issuing.current_files(same):
            archive.add(content, *([places[form], filename] if len(same) > 1 else [f"{number:02} {filename}"]))
        filings = Filing.objects.visible_to(user).filter(key=form.key, record_id__in={copy.record.pk for copy in same})
        for filing in filings.prefetch_related("evidence"):
            for scan in filing.evidence.all():
                archive.add_evidence(scan, _("Signed copy"), places[form])
    return places
