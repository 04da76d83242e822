from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from audits.accounts.models import Request
from audits.common.errors import require
from audits.common.forms import FilterForm
from audits.common.pages import page_of
from audits.jobs import queue
from audits.jobs.models import Job


class JobFilters(FilterForm):
    state = forms.ChoiceField(label=_("Status"), choices=[("", _("All")), *Job.State.choices])


def own_job(request: Request, pk: int) -> Job:
    return get_object_or_404(Job.objects.visible_to(request.user), pk=pk)


def index(request: Request) -> HttpResponse:
    require(request.user.can_manage)
    filters = JobFilters(request.GET)
    jobs = Job.objects.visible_to(request.user).filter(**filters.chosen)
    return render(request, "jobs/index.html", {"filters": filters, "page": page_of(request, jobs)})


def detail(request: Request, pk: int) -> HttpResponse:
    job = own_job(request, pk)
    polled = bool(request.htmx)
    if job.result_url:
        return HttpResponseClientRedirect(job.result_url) if polled else redirect(job.result_url)
    return render(request, "jobs/detail.html#status" if polled else "jobs/detail.html", {"job": job})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    job = own_job(request, pk)
    queue.cancel(job)
    return redirect(job)


@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    job = own_job(request, pk)
    queue.retry(job)
    return redirect(job)
