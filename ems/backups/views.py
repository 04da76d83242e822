import sysconfig
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import require
from audits.common.pages import page_of
from audits.jobs import queue
from audits.jobs.models import Job
from ems.backups import shelf, tasks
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
    kept = shelf.backups()
    context = {
        "page": page_of(request, kept),
        # The newest may be what a restore replaced, and pasting its name would undo that restore.
        "latest": next((each for each in kept if each.occasion is not shelf.Occasion.RESTORE), None),
        "job": under_way(),
        "failed": failed_backup(),
        "folder": settings.BACKUP_DIR,
        "program": Path(sysconfig.get_path("scripts"), "ems"),  # it may not be on the PATH
        "days": settings.DAILY_BACKUPS,
    }
    return render(request, "backups/index.html", context)


@require_POST
def create(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    if not under_way():
        queue.enqueue(tasks.back_up, request.user)
    return redirect("backups:index")


def download(request: Request, name: str) -> FileResponse:
    return FileResponse(kept_backup(request, name).path.open("rb"), as_attachment=True)


@require_POST
def delete(request: Request, name: str) -> HttpResponse:
    kept_backup(request, name).path.unlink()
    return redirect("backups:index")
