from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.accounts.forms import OwnPasswordField
from audits.accounts.models import Request, User
from audits.api.models import Token
from audits.api.tokens import issue_token, revoke_token
from audits.common.forms import ModelForm


class TokenForm(ModelForm):
    class Meta:
        model = Token
        fields = ["name"]

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.fields["password"] = OwnPasswordField(user)


def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.user, request.POST if request.method == "POST" else None)
    secret = issue_token(request.user, form.cleaned_data["name"]) if form.is_valid() else ""
    context = {"form": TokenForm(request.user) if secret else form, "secret": secret, "submit": _("Make a token")}
    response = render(request, "api/tokens.html", context)
    if secret:
        response["Content-Location"] = request.path  # so that reloading the page makes no second token
    return response


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.tokens, pk=pk))
    return redirect("api:tokens")
