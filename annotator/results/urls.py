from django.urls import include, path

from annotator.results import dashboard_views, views

_of_a_project = [
    path("releases/", views.releases, name="releases"),
    path("releases/new/", views.new_release, name="new_release"),
    path("releases/runs/", views.new_runs, name="new_runs"),
    path("releases/<int:number>/", views.card, name="release_card"),
    path("releases/<int:number>/changes/", views.changes, name="release_changes"),
    path("releases/<int:number>/export/", views.export, name="release_export"),
    path("releases/<int:number>/all.zip", views.download_release, name="release_zip"),
    path("releases/<int:number>/gold.jsonl", views.download_file, name="release_gold"),
    path("releases/<int:number>/runs/<path:system>.jsonl", views.download_file, name="release_run"),
]

urlpatterns = [
    path("import/", views.import_page, name="import-benchmark"),
    path("projects/<int:project_id>/", include(_of_a_project)),
    *dashboard_views.urlpatterns,
]
