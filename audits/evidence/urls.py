from django.urls import path

from audits.evidence import pictures, views

app_name = "evidence"
urlpatterns = [
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/file/", views.download, name="download"),
    path("<int:pk>/thumbnail.jpg", views.picture, {"size": pictures.THUMBNAIL}, name="thumbnail"),
    path("<int:pk>/paper.jpg", views.picture, {"size": pictures.ON_PAPER}, name="on_paper"),
    path("<int:pk>/preview.jpg", views.picture, {"size": pictures.PREVIEW}, name="preview"),
    path("<int:pk>/remove/", views.remove, name="remove"),
    path("on/<model>/<int:pk>/", views.upload, name="upload"),
    path("on/<model>/<int:pk>/reuse/<int:source>/", views.reuse, name="reuse"),
]
