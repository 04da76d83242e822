from django.urls import path

from ems.backups import views

app_name = "backups"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.create, name="create"),
    path("accept/", views.accept_records, name="accept_records"),
    path("forget/", views.forget_other_sites, name="forget_other_sites"),
    path("recover/<token>/", views.recover, name="recover"),
    path("restoring/<ticket>/", views.restoring, name="restoring"),
    path("<name>/restore/", views.restore, name="restore"),
    path("<name>", views.download, name="download"),
    path("<name>/delete/", views.delete, name="delete"),
]
