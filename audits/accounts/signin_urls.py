"""The pages of django-allauth that the site uses, under the names it expects. There is no sign-up."""

from allauth.account import views
from allauth.mfa.base import views as second_step
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.conf import settings
from django.urls import path

from audits.accounts import setup
from audits.accounts.forms import PasswordChangeForm

login_context = {
    "setup_needed": setup.is_needed,
    "company": settings.OIDC_CONFIGURED,
    "company_name": settings.OIDC_NAME,
}
urlpatterns = [
    path("login/", views.LoginView.as_view(extra_context=login_context), name="account_login"),
    path("login/code/", second_step.authenticate, name="mfa_authenticate"),
    path("logout/", views.logout, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path("password/", views.PasswordChangeView.as_view(form_class=PasswordChangeForm), name="account_change_password"),
    path("confirm/", views.reauthenticate, name="account_reauthenticate"),
    path("confirm/code/", second_step.reauthenticate, name="mfa_reauthenticate"),
    path("two-step/", second_step.index, name="mfa_index"),
    path("two-step/on/", totp.activate_totp, name="mfa_activate_totp"),
    path("two-step/off/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("two-step/codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("two-step/codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
]
if settings.OIDC_CONFIGURED:
    from allauth.socialaccount.providers.openid_connect import views as oidc

    from audits.accounts.oidc import through_provider

    urlpatterns += [
        path("oidc/<provider_id>/login/", through_provider(oidc.login), name="openid_connect_login"),
        path("oidc/<provider_id>/login/callback/", through_provider(oidc.callback), name="openid_connect_callback"),
    ]
