from django.urls import path

from annotator.explore.views import pages, runs

urlpatterns = [
    path("explore/", runs.explore, name="explore"),
    path("explore/link/", runs.link, name="link-corpus"),
    path("explore/link/learned/<int:project_id>/<int:number>/", runs.link_learned, name="link-learned"),
    path("explore/<int:run>/job/", runs.job, name="explore-job"),
    path("explore/<int:run>/", pages.search, name="explore-search"),
    path("explore/<int:run>/entity/", pages.entity, name="explore-entity"),
    path("explore/<int:run>/questions/", pages.questions, name="explore-questions"),
    path("explore/<int:run>/mentions/", pages.mentions, name="explore-mentions"),
    path("explore/<int:run>/interruptions/", pages.interruptions, name="explore-interruptions"),
    path("explore/<int:run>/graph/", pages.graph, name="explore-graph"),
    path("explore/<int:run>/files/<name>", pages.file, name="explore-file"),
]
