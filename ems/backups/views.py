from pathlib import Path

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from audits.accounts import setup
from audits.accounts.models import Request, Role, User
from audits.common import configuration, storage
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.common.pages import CONTENT_TYPES, page_of
from audits.jobs import queue
from audits.jobs.models import Job
from ems.backups import archive, claiming, first_steps, identity, page_restore, shelf, tasks, writing
from ems.backups.command_lines import restore_commands
from ems.backups.forms import ConfirmRestoreForm, RecoveryForm
from ems.backups.todo import failed_backup


def kept_backup(request: Request, name: str) -> shelf.Backup:
    require(request.user.is_admin)
    for backup in shelf.backups():
        if backup.path.name == name:
            return backup
    raise Http404


def under_way() -> Job | None:
    return Job.objects.active().filter(name=tasks.back_up.name).first()


def index(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    key = identity.of_data_folder()
    kept = shelf.own_first(key)
    page = page_of(request, kept)
    # The newest may be what a restore replaced, and pasting its name would undo that restore.
    to_restore = [each.path for each in kept if each.belongs_to(key) and each.occasion is not shelf.Occasion.RESTORE]
    context = {
        "page": page,
        "of_other_sites": [backup for backup in page if not backup.belongs_to(key)],
        "job": under_way(),
        "failed": failed_backup(),
        "folder": configuration.backup_folder(),
        "commands": restore_commands(to_restore[0] if to_restore else Path("FILE.zip")),
        "uses_services": connection.vendor != "sqlite" or not isinstance(storage.vault, storage.DurableStorage),
        "days": settings.DAILY_BACKUPS,
    }
    return render(request, "backups/index.html", context | _state_of_file_store())


def _state_of_file_store() -> dict[str, object]:
    try:
        storage.vault.check()
    except ImproperlyConfigured as error:  # the backups matter most when the bucket is gone
        return {"file_store_error": str(error)}
    return {
        "disagreement": "" if identity.agrees() else identity.DISAGREEMENT,
        "shares_file_store": bool(identity.others_in_file_store()),
    }


@require_POST
def create(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    if not under_way():
        queue.enqueue(tasks.back_up, request.user)
    return redirect("backups:index")


def download(request: Request, name: str) -> StreamingHttpResponse:
    kept = kept_backup(request, name)
    if not (kept.manifest and kept.manifest.pool):
        return FileResponse(kept.path.open("rb"), as_attachment=True)
    with archive.opened(kept.path) as backup:
        backup.check()  # once sending has begun, no error can be shown
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(writing.as_whole(kept.path), content_type=CONTENT_TYPES["zip"], headers=headers)


@require_POST
def delete(request: Request, name: str) -> HttpResponse:
    shelf.delete(kept_backup(request, name))
    return redirect("backups:index")


@require_POST
def accept_records(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    if not identity.agrees():
        claiming.accept_records()
    return redirect("backups:index")


@require_POST
def forget_other_sites(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    if not identity.agrees():
        raise Refusal(identity.DISAGREEMENT)
    claiming.forget_other_sites()
    return redirect("backups:index")


def restore(request: Request, name: str) -> HttpResponse:
    backup = kept_backup(request, name)
    form = ConfirmRestoreForm(request.POST if request.method == "POST" else None, user=request.user)
    if form.is_valid():
        try:
            return redirect("backups:restoring", page_restore.ask(backup.path))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    newer_accounts = _accounts_made_after(backup)
    context = {
        "form": form,
        "backup": backup,
        "is_own": backup.belongs_to(identity.of_data_folder()),
        "newer_accounts": newer_accounts,
        "loses_own_account": request.user in newer_accounts,
        "older_admins": User.objects.current().filter(role=Role.ADMIN).exclude(pk__in=newer_accounts),
    }
    return render(request, "backups/restore.html", context)


def _accounts_made_after(backup: shelf.Backup) -> QuerySet[User]:
    made_at = backup.manifest.time if backup.manifest else timezone.make_aware(backup.made_at)
    created = Change.objects.filter(model=User._meta.label_lower, part_model="", kind=Change.Kind.CREATED)
    return User.objects.filter(pk__in=created.filter(at__gt=made_at).values("record_id"))


@login_not_required
def recover(request: HttpRequest, token: str) -> HttpResponse:
    """Where the console's link leads when the database is lost. The page of a new site offers it too."""
    if not first_steps.may_recover():
        return redirect("account_login")
    if not constant_time_compare(token, first_steps.recovery_token()):
        raise Http404
    if "accept" in request.POST:
        claiming.accept_records()
        return redirect("accounts:setup", setup.token()) if setup.is_needed() else redirect("account_login")
    form = RecoveryForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("backups:restoring", page_restore.ask(form.cleaned_data["file"]))
        except (Refusal, OSError) as error:
            form.add_error(None, str(error))
    context = {
        "form": form,
        "disagreement": "" if identity.agrees() else identity.DISAGREEMENT,
        "is_empty": setup.is_needed(),
        "folder": configuration.backup_folder(),
    }
    return render(request, "backups/recover.html", context)


@login_not_required
@never_cache
def restoring(request: HttpRequest, ticket: str) -> HttpResponse:
    found = page_restore.find(ticket)
    if found is None:
        raise Http404
    status = 202 if found.state == "asked" else 200
    return render(request, "backups/restoring.html", {"restore": found}, status=status)
