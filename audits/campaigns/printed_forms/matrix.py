"""A standard's responsibility matrix as it stands today."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.campaigns.matrix import matrix_of
from audits.campaigns.models import Responsibility
from audits.campaigns.printed_forms.facts import clause_line
from audits.reports.layout import Data, Field, Figure, Text
from audits.reports.registry import PrintedForm
from audits.reports.values import Matrix
from audits.standards.checklist import topics
from audits.standards.models import Standard


def with_matrix(user: User) -> QuerySet[Standard]:
    filled = Standard.objects.filter(Exists(Responsibility.objects.filter(clause__standard=OuterRef("pk"))))
    return filled if user.sees_everything else filled.none()


def matrix_data(standard: Standard) -> Data:
    cells, departments = matrix_of(standard), list(Department.objects.all())
    marks = {role: str(label)[0] for role, label in Responsibility.Role.choices}
    rows = [
        [clause_line(topic.clause), *(marks.get(cells.get((topic.clause.pk, each.pk), "")) for each in departments)]
        for topic in topics(standard)
    ]
    return {
        "subject": f"{standard} · " + _("As of %(day)s") % {"day": timezone.localdate()},
        "matrix": Matrix([_("Clause"), *departments], rows),
        "legend": "   ".join(map(str, Responsibility.Role.labels)),
    }


MATRIX = PrintedForm(
    key="responsibility-matrix",
    name=_("Responsibility matrix"),
    code="EMS-IA-00",
    model=Standard,
    records=with_matrix,
    home="campaigns:matrix",
    data=matrix_data,
    layout=[Figure(Field("matrix", _("Responsibility matrix"))), Text(Field("legend", _("Legend")))],
)
