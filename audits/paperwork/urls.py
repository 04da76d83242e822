from django.urls import path

from audits.paperwork import views

app_name = "paperwork"
urlpatterns = [
    path("audits/<int:pk>/paperwork/", views.index, name="index"),
    path("audits/<int:pk>/paperwork/all/", views.archive, name="archive"),
    path("audits/<int:pk>/paperwork/distribution/", views.distribution, name="distribution"),
]
