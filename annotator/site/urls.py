from django.urls import include, path

urlpatterns = [
    path("", include("annotator.corpus.urls")),
    path("", include("annotator.rounds.urls")),
    path("", include("annotator.results.urls")),
]
