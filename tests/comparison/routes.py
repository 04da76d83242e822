from audits.comparison import coverage
from audits.comparison.assessing import start_assessment
from audits.standards.models import Standard
from tests.documents.builders import emergencies, upload
from tests.routes import AUDITORS, READERS, Route, form


def routes(cast):
    standard = Standard.objects.by_code("ISO 14001:2015")
    upload(cast.manager, emergencies())
    audit, clause = start_assessment(cast.manager, standard=standard, title="差距"), standard.clauses.get(number="4.1")
    coverage.confirm(clause, cast.manager, status="missing")
    return [
        Route("comparison:index", get=READERS),
        form("comparison:new", [], AUDITORS),
        Route("comparison:report", [audit.pk], get=READERS),
        *(
            Route(f"comparison:{name}", [standard.pk], get=READERS)
            for name in ("requirements", "matrix", "demanded", "progress")
        ),
        Route("comparison:retry", [standard.pk], post=AUDITORS),
        Route("comparison:clause", [clause.pk], get=READERS, post=AUDITORS),
        Route("comparison:withdraw", [clause.pk], post=AUDITORS),
    ]
