from django.urls import path

from audits.example import views

app_name = "example"
urlpatterns = [
    path("add/", views.add, name="add"),
    path("remove/", views.remove, name="remove"),
]
