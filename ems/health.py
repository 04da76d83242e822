from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from audits.accounts.models import User


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        User.objects.first()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})
