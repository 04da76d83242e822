from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.accounts.models import Request
from audits.common.errors import require
from audits.common.pages import form_page
from audits.registers import aspects
from audits.registers.entries import FieldValues
from audits.registers.forms.aspects import AspectFilters, AspectForm, RuleForm
from audits.registers.models import Aspect, ScoringRule
from audits.registers.spreadsheets.aspects import AspectImporter
from audits.registers.views.entries import Context, Register


def _list_context(request: Request, page: Page, chosen: FieldValues) -> Context:
    return {"rule": ScoringRule.current()}


def _detail_context(request: Request, aspect: Aspect) -> Context:
    rule = ScoringRule.current()
    return {"rule": rule, "scores": [(name, aspect.scores.get(name)) for name in rule.order]}


ASPECTS = Register(
    model=Aspect,
    form=AspectForm,
    filters=AspectFilters,
    save=aspects.save_aspect,
    importer=AspectImporter,
    list_context=_list_context,
    detail_context=_detail_context,
    new_title=gettext_lazy("Add an aspect"),
)


def rule(request: Request) -> HttpResponse:
    require(request.user.can_manage)

    def save(**values: Any) -> None:
        if turned := aspects.set_rule(request.user, **values):
            messages.warning(request, _("Aspects whose significance changed: %(count)s.") % {"count": turned})

    intro = _(
        "Name the factors as your form does. Saving judges every aspect again. "
        "Emptying a factor’s name removes its scores; with no factors, each aspect is judged directly."
    )
    return form_page(
        request,
        RuleForm,
        save,
        instance=ScoringRule.current(),
        title=_("Scoring rule"),
        back="registers:aspects",
        template="registers/rule.html",
        context={"intro": intro},
    )
