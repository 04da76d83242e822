from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import require
from audits.common.pages import form_page
from audits.standards import editing, forms
from audits.standards.models import Clause, Standard
from audits.standards.views.reading import page_context


def editable_clause(request: Request, pk: int) -> Clause:
    require(request.user.can_manage)
    return get_object_or_404(Clause.objects.select_related("standard"), pk=pk)


def _form_beside_page(
    request: Request, clause: Clause, form: Callable, save: Callable, title: str, **options: Any
) -> HttpResponse:
    standard = clause.standard
    if standard.pages:
        asked = request.GET.get("page", "")
        number = int(asked) if asked.isdecimal() else clause.page
        context = page_context(standard, min(number or 1, standard.pages), clause)
    else:
        context = {"standard": standard, "clause": clause}
    context["next_doubtful"] = standard.clauses.filter(doubtful=True, position__gt=clause.position).first()
    form, save = partial(form, has_pdf=bool(standard.file)), partial(save, clause, request.user)
    return form_page(
        request, form, save, title=title, back=clause, template="standards/edit.html", context=context, **options
    )


def edit_clause(request: Request, pk: int) -> HttpResponse:
    clause = editable_clause(request, pk)
    title = _("Proofread %(clause)s") % {"clause": clause}
    copy = editable_clause(request, pk)  # the form writes what was typed onto its instance
    return _form_beside_page(request, clause, forms.ClauseForm, editing.edit_clause, title, instance=copy)


def add_clause(request: Request, pk: int) -> HttpResponse:
    after = editable_clause(request, pk)
    initial = {"page": after.last_page, "kind": after.kind}
    title = _("Add a clause after %(clause)s") % {"clause": after}
    return _form_beside_page(request, after, forms.ClauseForm, editing.add_clause, title, initial=initial)


def split_clause(request: Request, pk: int) -> HttpResponse:
    clause = editable_clause(request, pk)
    initial = {"kept": clause.body, "page": clause.page, "version": clause.version}
    title = _("Split %(clause)s") % {"clause": clause}
    return _form_beside_page(request, clause, forms.SplitForm, editing.split_clause, title, initial=initial)


@require_POST
def merge_clause(request: Request, pk: int) -> HttpResponse:
    return redirect("standards:edit_clause", editing.merge_into_previous(editable_clause(request, pk), request.user).pk)


@require_POST
def delete_clause(request: Request, pk: int) -> HttpResponse:
    clause = editable_clause(request, pk)
    editing.delete_clause(clause, request.user)
    return redirect(clause.parent or clause.standard)


def edit_standard(request: Request, pk: int) -> HttpResponse:
    require(request.user.can_manage)
    standard = get_object_or_404(Standard, pk=pk)
    save = partial(editing.edit_standard, standard, request.user)
    return form_page(
        request,
        forms.StandardForm,
        save,
        instance=standard,
        has_pdf=bool(standard.file),
        title=standard.code,
        back=standard,
        delete="standards:delete",
    )


@require_POST
def delete_standard(request: Request, pk: int) -> HttpResponse:
    editing.delete_standard(get_object_or_404(Standard, pk=pk), request.user)
    return redirect("standards:index")
