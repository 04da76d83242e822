from django.urls import path

from ems.backups import views

app_name = "backups"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.create, name="create"),
    path("<name>", views.download, name="download"),
    path("<name>/delete/", views.delete, name="delete"),
]
