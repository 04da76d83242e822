from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from audits.documents import citing, filing, tasks
from tests.campaigns.builders import department_audit
from tests.documents.builders import doubtful, emergencies, filed, upload, word
from tests.submissions import Submission


def submissions(cast):
    manager, row = cast.manager, department_audit(cast).items.first()
    earlier, current = (filed(manager, emergencies(label=label)) for label in ("A/0", "A/1"))
    document, waiting = current.document, doubtful(manager, current.document)
    [unowned] = upload(manager, SimpleUploadedFile("仪器管理程序.docx", word("1 目的", "管好仪器。")))
    cited, uncited = unowned.revision.sections.last(), current.sections.last()
    citing.cite(row, cast.auditor, cited)
    holder = ["campaigns.item", row.pk]
    pages = {
        "current": document.get_absolute_url(),
        "earlier": earlier.get_absolute_url(),
        "edit": reverse("documents:edit", args=[document.pk]),
        "waiting": reverse("documents:batch", args=[waiting.job_id]),
        "choose": reverse("documents:choose", args=holder) + f"?document={document.pk}",
    }

    def revise():
        filed(cast.admin, emergencies(label="B/0"))

    def by_manager(name, record, page, meanwhile=revise, **typed):
        return Submission(f"documents:{name}", [record.pk], "manager", meanwhile, typed, page=pages[page])

    def new_version():
        return emergencies(label="A/2")

    return [
        Submission(
            "documents:upload", [], "manager", "It only adds.", {"files": new_version}, reverse("documents:index")
        ),
        by_manager("new_version", document, "current", files=new_version),
        by_manager("edit", document, "edit", title="应急程序"),
        by_manager("delete", document, "edit"),
        by_manager("make_current", earlier, "earlier"),
        by_manager("delete_revision", earlier, "earlier"),
        by_manager("file_as_version", waiting, "waiting"),
        by_manager(
            "file_apart", waiting, "waiting", lambda: tasks.file_doubtful(waiting, manager, as_new_version=True)
        ),
        Submission(
            "documents:batch",
            [unowned.job_id],
            "manager",
            lambda: filing.set_owners({unowned.revision.document: (cast.store, None)}, cast.admin),
            {f"owner{unowned.pk}": cast.workshop.pk},
        ),
        Submission("documents:cite", [*holder, uncited.pk], "auditor", revise, page=pages["choose"]),
        Submission(
            "documents:withdraw",
            [*holder, cited.pk],
            "auditor",
            "A citation never changes.",
            page=row.get_absolute_url(),
        ),
    ]
