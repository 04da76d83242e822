from functools import partial
from typing import Any

from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.accounts.models import Request
from audits.campaigns.models import Item
from audits.common.errors import Refusal, require
from audits.common.pages import form_page
from audits.documents.mentions import sections_citing
from audits.registers import obligations
from audits.registers.forms import obligations as forms
from audits.registers.models import Evaluation, Obligation
from audits.registers.tables.obligations import ObligationImporter
from audits.registers.views.entries import Register, visible
from audits.text.vocabulary import SYNONYMS

SHOWN = 50


def _listed(request: Request, page: Any, chosen: dict[str, Any]) -> dict[str, Any]:
    """Each obligation's latest evaluation that has a verdict."""
    judged = Evaluation.objects.filter(obligation__in=[each.pk for each in page]).exclude(item__verdict="")
    if not request.user.sees_everything:
        judged = judged.filter(item__in=Item.objects.visible_to(request.user))
    breaches = Count("pk", filter=Q(item__verdict="nonconforming"))
    counts = judged.values("obligation", "item__audit").annotate(day=Max("item__audit__starts_on"), breaches=breaches)
    latest = {row["obligation"]: row for row in counts.order_by("day", "item__audit")}
    return {"rows": [(each, latest.get(each.pk)) for each in page]}


def _shown(request: Request, obligation: Obligation) -> dict[str, Any]:
    names = filter(None, (obligation.name, obligation.number)) if obligation.ended_on else ()
    citing = {mention.section.pk: mention for name in names for mention in sections_citing(name)}
    return {
        "articles": obligation.articles.defer("boxes"),
        "evaluations": obligations.evaluations_of(obligation, request.user)[:SHOWN],
        "mentions": list(citing.values()),
        "successor": Obligation.objects.visible_to(request.user).filter(replaces=obligation).first(),
        "replaces": obligation.replaces.visible_to(request.user),
    }


OBLIGATIONS = Register(
    Obligation,
    forms.ObligationForm,
    forms.ObligationFilters,
    obligations.save_obligation,
    ObligationImporter,
    _listed,
    _shown,
    gettext_lazy("Add an obligation"),
)


def replace(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_audit)
    obligation = visible(request, Obligation, pk)
    return form_page(
        request,
        forms.ReplacementForm,
        partial(obligations.save_obligation, obligation, request.user),
        instance=obligation,
        title=_("Replaced or repealed"),
        back=obligation,
        context={"intro": str(obligation)},
    )


def articles(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_audit)
    obligation = visible(request, Obligation, pk)
    if not obligation.standard:
        raise Refusal(_("Choose the obligation’s full text first."))
    clauses = obligation.standard.clauses.exclude(number="").values_list("pk", "number", "title", "body")
    return form_page(
        request,
        forms.ArticlesForm,
        partial(obligations.save_obligation, obligation, request.user),
        instance=obligation,
        title=_("Articles that apply"),
        back=obligation,
        template="registers/articles.html",
        context={"intro": str(obligation), "clauses": clauses, "synonyms": SYNONYMS},
    )


def evaluate(request: Request) -> HttpResponse:
    require(request.user.can_audit)

    def save(**values: Any) -> str:
        return resolve_url("campaigns:checklist", obligations.start_evaluation(request.user, **values).pk)

    choices = Obligation.objects.in_state("in_force").values_list("pk", "name", "number", "category")
    if not choices:
        raise Refusal(_("No obligation is in force. Add them to the register first."))
    intro = _("Each ticked article becomes a row of a checklist. An obligation without articles becomes one row.")
    return form_page(
        request,
        forms.EvaluationForm,
        save,
        initial={"obligations": request.GET.getlist("obligation") or [choice[0] for choice in choices]},
        title=_("Evaluate compliance"),
        back="registers:obligations",
        template="registers/evaluate.html",
        context={"intro": intro, "choices": choices, "synonyms": SYNONYMS, "submit": _("Start")},
    )
