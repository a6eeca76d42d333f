from django.urls import path

from annotator.api.views import pages

urlpatterns = [
    path("tokens/", pages.tokens, name="tokens"),
    path("api/", pages.reference, name="api"),
    path("api/<path:path>", pages.endpoint, name="api-endpoint"),
]
