from django.urls import URLPattern, URLResolver, include, path, re_path

from annotator.results import dashboard_pages as pages
from annotator.results.downloads import figure_file, table_file
from annotator.results.views import own_outputs, releases
from annotator.results.views.dashboard import dashboard_view

dashboard_urls = [
    path("", dashboard_view(pages.scores, "scores"), name="release-dashboard"),
    path("order/", dashboard_view(pages.tried, "tried"), name="dashboard-order"),
    path("breakdown/", dashboard_view(pages.breakdown, "breakdown"), name="dashboard-breakdown"),
    path("compare/", dashboard_view(pages.compare, "compare"), name="dashboard-compare"),
    path("learned/", dashboard_view(pages.learned, "learned"), name="dashboard-learned"),
    path("pool/", dashboard_view(pages.pool, "pool"), name="dashboard-pool"),
    path("phrases/", dashboard_view(pages.phrases, "phrases"), name="dashboard-phrases"),
    re_path(r"^tables/(?P<key>[a-z-]+)\.(?P<format>csv|tex)$", dashboard_view(table_file), name="dashboard-table"),
    re_path(r"^figure\.(?P<format>svg|pdf)$", dashboard_view(figure_file), name="dashboard-figure"),
]

_of_a_project: list[URLPattern | URLResolver] = [
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", releases.new_release, name="new-release"),
    path("releases/publication/", releases.publication, name="publication"),
    path("releases/runs/", releases.new_runs, name="new-runs"),
    path("releases/<int:number>/", releases.card, name="release-card"),
    path("releases/<int:number>/changes/", releases.changes, name="release-changes"),
    path("releases/<int:number>/export/", releases.export, name="release-export"),
    path("releases/<int:number>/all.zip", releases.download_release, name="release-zip"),
    path("releases/<int:number>/gold.jsonl", releases.download_file, name="release-gold"),
    path("releases/<int:number>/runs/<path:system>.jsonl", releases.download_file, name="release-run"),
    path("releases/<int:number>/dashboard/", include(dashboard_urls)),
    path("outputs/", own_outputs.upload, name="own-output"),
    path("dashboard/", dashboard_view(pages.scores, "scores"), name="dashboard"),
]

urlpatterns = [
    path("import/", releases.import_page, name="import-benchmark"),
    path("projects/<int:project_id>/", include(_of_a_project)),
]
