from django.urls import include, path

from ems.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("audits.portal.urls")),
    path("account/", include("audits.accounts.signin_urls")),
    path("", include("audits.accounts.urls")),
    path("jobs/", include("audits.jobs.urls")),
    path("", include("audits.standards.urls")),
]
