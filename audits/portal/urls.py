from django.urls import path

from audits.portal import views

app_name = "portal"
urlpatterns = [
    path("", views.home, name="home"),
    path("example/add/", views.add_example, name="add_example"),
    path("example/remove/", views.remove_example, name="remove_example"),
    path("account/tokens/", views.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", views.revoke, name="revoke_token"),
]
