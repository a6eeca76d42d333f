from django.urls import path

from annotator.api import views

urlpatterns = [
    path("tokens/", views.tokens, name="tokens"),
    path("api/", views.reference, name="api"),
    path("api/<path:path>", views.endpoint, name="api-endpoint"),
]
