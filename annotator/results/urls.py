from django.urls import include, path

from annotator.results import dashboard_views, views

_of_a_project = [
    path("releases/", views.releases, name="releases"),
    path("releases/new/", views.new_release, name="new-release"),
    path("releases/runs/", views.new_runs, name="new-runs"),
    path("releases/<int:number>/", views.card, name="release-card"),
    path("releases/<int:number>/changes/", views.changes, name="release-changes"),
    path("releases/<int:number>/export/", views.export, name="release-export"),
    path("releases/<int:number>/all.zip", views.download_release, name="release-zip"),
    path("releases/<int:number>/gold.jsonl", views.download_file, name="release-gold"),
    path("releases/<int:number>/runs/<path:system>.jsonl", views.download_file, name="release-run"),
]

urlpatterns = [
    path("import/", views.import_page, name="import-benchmark"),
    path("projects/<int:project_id>/", include(_of_a_project)),
    *dashboard_views.urlpatterns,
]
