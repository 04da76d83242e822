"""What most views do: show a form, page through a list, send a file."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render, resolve_url
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from audits.common import configuration, shown
from audits.common.errors import Refusal, StaleWrite, as_refusal
from audits.common.forms import version_field
from audits.common.models import Record

PAGE_SIZE = 25
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


@runtime_checkable
class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def form_page(
    request: HttpRequest,
    form_class: Callable[..., forms.BaseForm],
    save: Callable[..., object],
    *,
    title: StrOrPromise | Model,
    back: str | HasPage,
    template: str = "common/form_page.html",
    delete: str = "",
    done: StrOrPromise | None = None,
    acts_on: Record | None = None,
    context: dict[str, Any] | None = None,
    **form_arguments: Any,
) -> HttpResponse:
    """Show a form; when it is valid, call `save(**cleaned_data)` and go where that returns, or else `back`.

    A refusal appears beside its field and keeps what was typed. `delete` names the route that deletes the form's
    instance, and `done` is the message afterwards. The context may hold `intro` and `submit`.
    `acts_on` is the record that a form without an instance is about: `save` then gets the `version` that was seen.
    """

    def new_form(data: QueryDict | None = None) -> forms.BaseForm:
        form = form_class(data, None if data is None else request.FILES, **form_arguments)
        if acts_on:
            form.fields["version"] = version_field(acts_on, required=False)
        return form

    record = _stored(form_arguments.get("instance"))  # asked now: a refused save can leave a new record with a key
    form = new_form(request.POST.copy() if request.method == "POST" else None)
    page: dict[str, object] = {"record": record, "title": title, "back": resolve_url(back), "delete": delete}
    if form.is_valid():
        saved, refusal = _try_to_save(save, form)
        if refusal is None:
            messages.success(request, done or _("Saved."))
            return redirect(saved if isinstance(saved, str | HasPage) else back)
        if isinstance(refusal, StaleWrite):
            # The page now shows what changed, and the person may save again on purpose.
            if record:
                record.refresh_from_db()  # validation has put the typed values into it
            data, conflicts = shown.rebase(form, new_form())
            form = new_form(data)
            page |= {"conflicts": conflicts, "changes": refusal.changes}
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return render(request, template, page | {"form": form, "shown": shown.input_value(form)} | (context or {}))


def _stored(instance: Model | None) -> Model | None:
    return instance if instance and instance.pk else None


def _try_to_save(save: Callable[..., object], form: forms.BaseForm) -> tuple[object, Refusal | None]:
    try:
        return save(**form.cleaned_data), None
    except Exception as error:
        if refusal := as_refusal(error):
            return None, refusal
        raise


def seen_version(request: HttpRequest) -> int | None:
    """The version that `{% post_button ... acts_on=record %}` carried."""
    posted = request.POST.get("version", "")
    return int(posted[:9]) if posted.isdecimal() else None


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def download(content: bytes, filename: str) -> HttpResponse:
    disposition = content_disposition_header(True, safe_filename(filename))
    content_type = CONTENT_TYPES[filename.rpartition(".")[2]]
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def safe_filename(name: str) -> str:
    """A name that Windows and ZIP archives accept, and that cannot be a path."""
    cleaned = "".join(char if char.isprintable() and char not in '\\/:*?"<>|' else "_" for char in name).strip(" .")
    if len(cleaned) > 120:
        return f"{cleaned[:100]}…{cleaned[-15:]}"  # the end holds the extension
    return cleaned or "_"


def site_url(request: HttpRequest | None = None) -> str:
    """The start of links in exports and mail, without a closing slash."""
    if base_url := configuration.base_url():
        return base_url
    return request.build_absolute_uri("/").rstrip("/") if request else configuration.served_urls()[0]
