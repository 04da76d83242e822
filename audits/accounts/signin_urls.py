"""The pages of django-allauth that the site uses, under the names it expects. There is no sign-up."""

from allauth.account import views
from django.urls import path

from audits.accounts import setup

urlpatterns = [
    path("login/", views.LoginView.as_view(extra_context={"setup_needed": setup.is_needed}), name="account_login"),
    path("logout/", views.logout, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path("password/", views.password_change, name="account_change_password"),
]
