"""Keeping the list of obligations, and evaluating compliance with them."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from audits.accounts.models import Organisation, User
from audits.campaigns import checklist_building as rows
from audits.campaigns import planning
from audits.campaigns.models import Audit, Item
from audits.common import history
from audits.common.errors import Refusal, require
from audits.registers.entries import check_days
from audits.registers.models import Article, Evaluation, Obligation
from audits.standards.checklist import Topic, Verdict
from audits.standards.models import Clause, Standard


@transaction.atomic
def save_obligation(obligation: Obligation, by: User, **values: Any) -> Obligation:
    """`articles` are clauses of its `standard`. Without `ended_on`, it ends when `replaced_by` comes into force."""
    require(by.can_audit)
    stored = history.locked(obligation) if obligation.pk else obligation
    successor = values.get("replaced_by", stored.replaced_by)
    if successor and not values.get("ended_on", stored.ended_on):
        if not successor.effective_on:
            raise Refusal(_("Give the day from which it is replaced."), "ended_on")
        values["ended_on"] = successor.effective_on
    while successor:
        if successor == obligation:
            raise Refusal(_("An obligation cannot be replaced by itself, or by one that it replaces."), "replaced_by")
        successor = successor.replaced_by
    if values.get("standard", stored.standard) != stored.standard:
        values.setdefault("articles", [])
    history.save(obligation, by, **values)
    check_days(obligation, "effective_on", "ended_on")
    if any(clause.standard_id != obligation.standard_id for clause in values.get("articles", ())):
        raise Refusal(_("Choose articles of this obligation’s own text."), "articles")
    return obligation


@transaction.atomic
def start_evaluation(by: User, *, obligations: Collection[Obligation], **values: Any) -> Audit:
    """An audit with a row for each ticked article, and one for each obligation that has none."""
    require(by.can_audit)
    if not obligations:
        raise Refusal(_("Choose at least one obligation."), "obligations")
    ticked = defaultdict(list)
    articles = Article.objects.filter(obligation__in=obligations).select_related("clause__standard")
    for article in articles.order_by("clause__position"):
        ticked[article.obligation_id].append(article.clause)
    planned = [(each, row) for each in obligations for row in _rows(each, ticked[each.pk])]
    texts = list(dict.fromkeys(clause.standard for clauses in ticked.values() for clause in clauses))
    criteria: dict[str, Any] = {
        "objectives": _("To evaluate whether the compliance obligations are fulfilled."),
        "scope": Organisation.current().scope,
        "standards": texts or [Standard.objects.by_code("ISO 14001:2015")],  # whose 9.1.2 asks for the evaluation
        "other_criteria": "\n".join(str(each) for each in obligations if not ticked[each.pk]),
    }
    audit = planning.create_audit(by, kind=Audit.Kind.COMPLIANCE, start=planning.Start.EMPTY, **criteria | values)
    items = rows.add_rows(audit, [row for _obligation, row in planned])
    for item, (obligation, row) in zip(items, planned, strict=True):
        item.title = f"{obligation.name} {item.title}".strip()
        item.reference = item.reference if row.clauses else obligation.number
    Item.objects.bulk_update(items, ["title", "reference"], batch_size=200)
    Evaluation.objects.bulk_create(
        Evaluation(obligation=obligation, item=item) for item, (obligation, _row) in zip(items, planned, strict=True)
    )
    return audit


def _rows(obligation: Obligation, clauses: list[Clause]) -> list[rows.Row]:
    by_article = [rows.requirement_row(Topic(clause, []), obligation.department_id) for clause in clauses]
    return by_article or [rows.Row([], obligation.requirements or obligation.name, "", obligation.department_id)]


def evaluations_of(obligation: Obligation, user: User) -> QuerySet:
    """Each evaluation with rows on it, latest first, with their counts. Rows added by hand cite its text."""
    cites = Q(pk__in=obligation.evaluations.values("item"))
    if obligation.standard_id:
        quoting = Item.objects.filter(clauses__standard=obligation.standard_id, evaluation=None)
        cites |= Q(pk__in=quoting.values("pk"))
    return (
        Item.objects.visible_to(user)
        .filter(cites)
        .values("audit", "audit__title", "audit__starts_on", "audit__state")
        .annotate(
            total=Count("pk"),
            open=Count("pk", filter=Q(verdict="")),
            conforming=Count("pk", filter=Q(verdict=Verdict.CONFORMING)),
            nonconforming=Count("pk", filter=Q(verdict=Verdict.NONCONFORMING)),
        )
        .order_by("-audit__starts_on", "-audit")
    )
