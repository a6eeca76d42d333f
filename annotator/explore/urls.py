from django.urls import path

from annotator.explore import run_views, views

urlpatterns = [
    path("explore/", run_views.explore, name="explore"),
    path("explore/link/", run_views.link, name="link-corpus"),
    path("explore/<int:run>/job/", run_views.job, name="explore-job"),
    path("explore/<int:run>/", views.search, name="explore-search"),
    path("explore/<int:run>/entity/", views.entity, name="explore-entity"),
    path("explore/<int:run>/questions/", views.questions, name="explore-questions"),
    path("explore/<int:run>/mentions/", views.mentions, name="explore-mentions"),
    path("explore/<int:run>/interruptions/", views.interruptions, name="explore-interruptions"),
    path("explore/<int:run>/graph/", views.graph, name="explore-graph"),
    path("explore/<int:run>/files/<name>", views.file, name="explore-file"),
]
