from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from audits.accounts.models import Request
from audits.common.errors import require
from audits.example import removal
from audits.example.models import check_no_example
from audits.example.tasks import build_example
from audits.jobs import queue


@require_POST
def add(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    check_no_example()
    return redirect(queue.enqueue(build_example, request.user))


@require_POST
def remove(request: Request) -> HttpResponse:
    require(request.user.is_admin)
    messages.success(request, removal.outcome(removal.remove()))
    return redirect("/")
