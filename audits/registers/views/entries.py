"""The pages that every register has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic

from django.core.paginator import Page
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from audits.accounts.models import Organisation, Request
from audits.common.errors import require
from audits.common.language import list_of
from audits.common.pages import form_page, page_of, seen_version
from audits.common.todos import NOTICE
from audits.imports.views import upload_page
from audits.office.downloads import sheet_download
from audits.registers import entries, printed_forms
from audits.registers.entries import EntryT, FieldValues
from audits.registers.forms.entries import EntryFilters, EntryForm, ReviewedForm
from audits.registers.models import Aspect, Objective, Obligation, RegisterEntry
from audits.registers.spreadsheets.importing import RegisterImporter
from audits.reports.copies import Copy

Context = dict[str, object]


@dataclass(frozen=True, kw_only=True)
class Register(Generic[EntryT]):
    """What a register declares to get these pages."""

    model: type[EntryT]
    form: type[EntryForm]
    filters: type[EntryFilters]
    save: Callable[..., EntryT]
    importer: type[RegisterImporter[EntryT]]
    list_context: Callable[[Request, Page, FieldValues], Context]  # from a page of entries and the chosen filters
    detail_context: Callable[[Request, EntryT], Context]
    new_title: StrOrPromise

    @property
    def name(self) -> str:
        return str(self.model._meta.model_name)

    @property
    def title(self) -> str:
        return str(self.model._meta.verbose_name_plural)

    @property
    def routes(self) -> dict[str, str]:
        steps = {step: f"registers:{step}_{self.name}" for step in ("new", "edit", "delete", "review", "import")}
        return steps | {"list": f"registers:{self.name}s"}


def visible(request: Request, model: type[EntryT], pk: int) -> EntryT:
    return get_object_or_404(model.objects.visible_to(request.user).select_related("department", "owner"), pk=pk)


def index(request: Request) -> HttpResponse:
    today, firm = timezone.localdate(), Organisation.current()

    def counts(model: type[RegisterEntry], **conditions: Q) -> dict[str, int]:
        conditions["to_review"] = Q(review_on__lte=today + NOTICE)
        wanted = {f"{name}_count": Count("pk", filter=condition) for name, condition in conditions.items()}
        return model.objects.visible_to(request.user).current().aggregate(**wanted)

    coming = Q(effective_on__gt=today)
    context = {
        "copies": [Copy(form, firm) for form in printed_forms.FORMS],
        "aspects": counts(Aspect, significant=Q(significant=True), undecided=Q(undecided=True)),
        "obligations": counts(Obligation, in_force=~coming, coming=coming),
        "objectives": counts(Objective, objective=Q(kind="objective"), monitoring=Q(kind="monitoring")),
    }
    return render(request, "registers/index.html", context)


def listing(request: Request, register: Register) -> HttpResponse:
    filters = register.filters(request.GET)
    found = filters.entries(register.model.objects.visible_to(request.user))
    if "format" in request.GET:
        sheet = register.importer.sheet_class(request.user).export(found, filters.chosen)
        return sheet_download(request, sheet, register.title)
    page = page_of(request, found.select_related("department"))
    context: Context = {"register": register, "filters": filters, "page": page}
    context |= register.list_context(request, page, filters.chosen)
    return render(request, f"registers/{register.name}s.html", context)


def detail(request: Request, pk: int, register: Register) -> HttpResponse:
    entry = visible(request, register.model, pk)
    context = {
        "register": register,
        "entry": entry,
        "may_review": entry.may_review(request.user),
        "may_contribute": entry.may_contribute(request.user),
    }
    return render(request, f"registers/{register.name}.html", context | register.detail_context(request, entry))


def add(request: Request, register: Register) -> HttpResponse:
    require(request.user.can_audit)
    entry, carried_over = register.model(), register.form.carried_over

    def save(**values: object) -> RegisterEntry | str:
        saved = register.save(entry, request.user, **values)
        if "again" in request.POST:
            return reverse(register.routes["new"], query={name: request.POST.get(name, "") for name in carried_over})
        return saved

    return form_page(
        request,
        register.form,
        save,
        instance=entry,
        initial={name: request.GET[name] for name in carried_over if name in request.GET},
        title=register.new_title,
        back=register.routes["list"],
        template="registers/form.html",
        context={"again": True},
    )


def edit(request: Request, pk: int, register: Register) -> HttpResponse:
    entry = visible(request, register.model, pk)
    require(request.user.can_audit)
    question = _("Delete this for good?")
    if files := list_of(entry.evidence.all()):
        question = _("Delete this for good, with its evidence: %(files)s?") % {"files": files}
    return form_page(
        request,
        register.form,
        partial(register.save, entry, request.user),
        instance=entry,
        title=str(entry),
        back=entry,
        template="registers/form.html",
        context={"delete_route": register.routes["delete"], "delete_question": question},
    )


@require_POST
def delete(request: Request, pk: int, register: Register) -> HttpResponse:
    entries.delete(visible(request, register.model, pk), request.user, version=seen_version(request))
    return redirect(register.routes["list"])


def review(request: Request, pk: int, register: Register) -> HttpResponse:
    entry = visible(request, register.model, pk)
    require(entry.may_review(request.user))
    return form_page(
        request,
        ReviewedForm,
        partial(entries.mark_reviewed, entry, request.user),
        acts_on=entry,
        title=_("Record a review"),
        back=entry,
        context={"intro": str(entry)},
    )


def upload(request: Request, register: Register) -> HttpResponse:
    return upload_page(request, register.importer(request.user))
