from django.urls import path

from audits.exchange import views

app_name = "exchange"
urlpatterns = [
    path("audits/<int:pk>/checklist/export/", views.export, name="export"),
    path("audits/<int:pk>/checklist/import/", views.upload, name="import"),
]
