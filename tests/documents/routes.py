from tests.campaigns.builders import department_audit
from tests.documents.builders import emergencies, upload
from tests.routes import AUDITORS, MANAGERS, SIGNED_IN, Route, form


def routes(cast):
    [first] = upload(cast.manager, emergencies())
    document, version, section = [first.revision.document_id], [first.revision_id], first.revision.sections.last().pk
    row = ["campaigns.item", department_audit(cast).items.first().pk]
    return [
        *(Route(f"documents:{name}", get=SIGNED_IN) for name in ("index", "stale", "search")),
        Route("documents:upload", post=MANAGERS),
        Route("documents:batch", [first.job_id], get=MANAGERS, post=MANAGERS),
        Route("documents:detail", document, get=SIGNED_IN),
        form("documents:edit", document, MANAGERS),
        *(Route(f"documents:{name}", document, post=MANAGERS) for name in ("delete", "new_version")),
        *(Route(f"documents:{name}", version, get=SIGNED_IN) for name in ("revision", "download")),
        *(Route(f"documents:{name}", version, post=MANAGERS) for name in ("make_current", "delete_revision")),
        Route("documents:section", [section], get=SIGNED_IN),
        Route("documents:choose", row, get=AUDITORS),
        *(Route(f"documents:{name}", [*row, section], post=AUDITORS) for name in ("cite", "withdraw")),
    ]
