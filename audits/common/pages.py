"""What most views do: show a form, page through a list, send a file."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from audits.common.errors import Refusal, StaleWrite

PAGE_SIZE = 25
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def form_page(
    request: HttpRequest,
    form_class: Callable[..., forms.BaseForm],
    save: Callable[..., Any],
    *,
    title: Any,
    back: Any,
    template: str = "common/form_page.html",
    delete: str = "",
    done: Any = None,
    context: dict[str, Any] | None = None,
    **form_arguments: Any,
) -> HttpResponse:
    """Show a form; when it is valid, call `save(**cleaned_data)` and go where that returns, or else `back`.

    A refusal appears beside its field and keeps what was typed. `delete` names the route that deletes the form's
    instance, and `done` is the message afterwards. The context may hold `intro` and `submit`.
    """
    posted = request.method == "POST"
    form = form_class(request.POST.copy() if posted else None, request.FILES if posted else None, **form_arguments)
    conflicts = []
    record = form_arguments.get("instance")
    stored = record if record and record.pk else None  # a refused save can leave a new record with a key
    if form.is_valid():
        try:
            saved = save(**form.cleaned_data)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
            if isinstance(refusal, StaleWrite):
                # Having seen both texts, the person may save again on purpose.
                form.data["version"], conflicts = refusal.version, refusal.conflicts  # type: ignore[index]
        else:
            messages.success(request, done or _("Saved."))
            return redirect(saved if isinstance(saved, str) or hasattr(saved, "get_absolute_url") else back)
    shown = {"form": form, "record": stored, "title": title, "back": resolve_url(back), "delete": delete}
    return render(request, template, shown | {"conflicts": conflicts} | (context or {}))


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def download(content: bytes, filename: str) -> HttpResponse:
    disposition = content_disposition_header(True, safe_filename(filename))
    content_type = CONTENT_TYPES[filename.rpartition(".")[2]]
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def safe_filename(name: str) -> str:
    """A name that Windows and ZIP archives accept, and that cannot be a path."""
    cleaned = "".join(char if char.isprintable() and char not in '\\/:*?"<>|' else "_" for char in name).strip(" .")
    return (cleaned if len(cleaned) <= 120 else f"{cleaned[:100]}…{cleaned[-15:]}") or "_"


def site_url(request: HttpRequest | None = None) -> str:
    """The start of links in exports and mail, without a closing slash."""
    fallback = request.build_absolute_uri("/") if request else settings.SERVED_URL
    return settings.BASE_URL or fallback.rstrip("/")
