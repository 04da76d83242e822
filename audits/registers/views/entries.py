"""The pages that every register has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Organisation, Request
from audits.common.errors import require
from audits.common.pages import form_page, page_of
from audits.common.todos import NOTICE
from audits.imports.views import upload_page
from audits.office.downloads import sheet_download
from audits.registers import entries, printed_forms
from audits.registers.forms.entries import EntryFilters, EntryForm, ReviewedForm
from audits.registers.models import Aspect, Objective, Obligation
from audits.registers.tables.base import RegisterImporter
from audits.reports.copies import Copy


@dataclass(frozen=True)
class Register:
    model: Any
    form: type[EntryForm]
    filters: type[EntryFilters]
    save: Callable[..., Any]
    importer: type[RegisterImporter]
    list_context: Callable[[Request, Any, dict[str, Any]], dict[str, Any]]  # from a page of entries and the filters
    detail_context: Callable[[Request, Any], dict[str, Any]]
    new_title: Any

    @property
    def name(self) -> str:
        return self.model._meta.model_name

    @property
    def title(self) -> str:
        return self.model._meta.verbose_name_plural

    @property
    def routes(self) -> dict[str, str]:
        steps = {step: f"registers:{step}_{self.name}" for step in ("new", "edit", "delete", "review", "import")}
        return steps | {"list": f"registers:{self.name}s"}


def visible(request: Request, model: Any, pk: int) -> Any:
    return get_object_or_404(model.objects.visible_to(request.user).select_related("department", "owner"), pk=pk)


def index(request: Request) -> HttpResponse:
    def counts(model: Any, **conditions: Q) -> dict[str, int]:
        conditions["to_review"] = Q(review_on__lte=timezone.localdate() + NOTICE)
        wanted = {f"{name}_count": Count("pk", filter=condition) for name, condition in conditions.items()}
        return model.objects.visible_to(request.user).current().aggregate(count=Count("pk"), **wanted)

    firm, coming = Organisation.current(), Q(effective_on__gt=timezone.localdate())
    context = {
        "copies": [Copy(form, firm) for form in printed_forms.FORMS],
        "aspects": counts(Aspect, significant=Q(significant=True), undecided=Q(undecided=True)),
        "obligations": counts(Obligation, in_force=~coming, coming=coming),
        "objectives": counts(Objective, **{kind: Q(kind=kind) for kind in Objective.Kind.values}),
    }
    return render(request, "registers/index.html", context)


def listing(request: Request, register: Register) -> HttpResponse:
    filters = register.filters(request.GET)
    found = filters.entries(register.model.objects.visible_to(request.user))
    if "format" in request.GET:
        sheet = register.importer.table_class(request.user).export(found, filters.chosen)
        return sheet_download(request, sheet, str(register.title))
    page = page_of(request, found.select_related("department"))
    context = {"register": register, "filters": filters, "page": page}
    return render(
        request, f"registers/{register.name}s.html", context | register.list_context(request, page, filters.chosen)
    )


def detail(request: Request, pk: int, register: Register) -> HttpResponse:
    entry = visible(request, register.model, pk)
    context = {
        "register": register,
        "entry": entry,
        "may_review": entry.may_review(request.user),
        "may_contribute": entry.may_contribute(request.user),
    }
    return render(request, f"registers/{register.name}.html", context | register.detail_context(request, entry))


def edit(request: Request, register: Register, pk: int | None = None) -> HttpResponse:
    require(request.user.can_audit)
    entry = visible(request, register.model, pk) if pk else register.model()

    def save(**values: Any) -> Any:
        saved = register.save(entry, request.user, **values)
        kept = {name: request.POST.get(name, "") for name in register.form.kept}
        return reverse(register.routes["new"], query=kept) if "again" in request.POST else saved

    return form_page(
        request,
        register.form,
        save,
        instance=entry,
        initial={} if pk else {name: request.GET[name] for name in register.form.kept if name in request.GET},
        context={"again": not pk},
        title=str(entry) if pk else register.new_title,
        back=entry if pk else register.routes["list"],
        delete=register.routes["delete"],
        template="registers/form.html",
    )


@require_POST
def delete(request: Request, pk: int, register: Register) -> HttpResponse:
    entries.delete(visible(request, register.model, pk), request.user)
    return redirect(register.routes["list"])


def review(request: Request, pk: int, register: Register) -> HttpResponse:
    entry = visible(request, register.model, pk)
    require(entry.may_review(request.user))
    save = partial(entries.mark_reviewed, entry, request.user)
    return form_page(request, ReviewedForm, save, title=_("Record a review"), back=entry, context={"intro": str(entry)})


def upload(request: Request, register: Register) -> HttpResponse:
    return upload_page(request, register.importer(request.user))
