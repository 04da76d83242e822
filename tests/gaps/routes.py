from audits.gaps import coverage
from audits.gaps.assessing import start_assessment
from audits.standards.models import Standard
from tests.documents.builders import emergencies, upload
from tests.routes import AUDITORS, MEMBERS, READERS, Route, form


def routes(cast):
    standard = Standard.objects.by_code("ISO 14001:2015")
    upload(cast.manager, emergencies())
    audit, clause = start_assessment(cast.manager, standard=standard, title="差距"), standard.clauses.get(number="4.1")
    coverage.confirm(clause, cast.manager, status="missing")
    return [
        Route("gaps:index", get=READERS),
        form("gaps:new", [], AUDITORS),
        Route("gaps:report", [audit.pk], get=READERS, hidden=MEMBERS),
        *(
            Route(f"gaps:{name}", [standard.pk], get=READERS)
            for name in ("requirements", "matrix", "demanded", "progress")
        ),
        Route("gaps:retry", [standard.pk], post=AUDITORS),
        Route("gaps:clause", [clause.pk], get=READERS, post=AUDITORS, posted=200),
        Route("gaps:withdraw", [clause.pk], post=AUDITORS),
    ]
