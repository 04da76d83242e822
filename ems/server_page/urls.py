from django.urls import path

from ems.server_page import views

app_name = "server_page"
urlpatterns = [
    path("phone/", views.phone, name="phone"),
    path("settings/server/", views.index, name="index"),
    path("settings/server/<slug:name>/", views.change, name="change"),
    path("settings/server/<slug:name>/test/", views.test, name="test"),
]
