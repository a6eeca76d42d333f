from django.urls import include, path

from annotator.results.views import dashboard, releases

_of_a_project = [
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", releases.new_release, name="new-release"),
    path("releases/runs/", releases.new_runs, name="new-runs"),
    path("releases/<int:number>/", releases.card, name="release-card"),
    path("releases/<int:number>/changes/", releases.changes, name="release-changes"),
    path("releases/<int:number>/export/", releases.export, name="release-export"),
    path("releases/<int:number>/all.zip", releases.download_release, name="release-zip"),
    path("releases/<int:number>/gold.jsonl", releases.download_file, name="release-gold"),
    path("releases/<int:number>/runs/<path:system>.jsonl", releases.download_file, name="release-run"),
]

urlpatterns = [
    path("import/", releases.import_page, name="import-benchmark"),
    path("projects/<int:project_id>/", include(_of_a_project)),
    *dashboard.urlpatterns,
]
