from django.urls import path

from audits.reviews import views

app_name = "reviews"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.new, name="new"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("<int:pk>/assign/", views.assign, name="assign"),
    path("<int:pk>/meeting/", views.meeting, name="meeting"),
    path("<int:pk>/decide/", views.decide, name="decide"),
    path("<int:pk>/approve/", views.approve, name="approve"),
    path("<int:pk>/reopen/", views.reopen, name="reopen"),
    path("<int:pk>/all/", views.archive, name="archive"),
    path("inputs/<int:pk>/", views.one_input, name="input"),
    path("inputs/<int:pk>/<slug:key>/", views.records, name="records"),
]
