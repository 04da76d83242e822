from django.http import HttpResponse
from django.shortcuts import render

from audits.accounts.models import Request


def home(request: Request) -> HttpResponse:
    return render(request, "portal/home.html")
