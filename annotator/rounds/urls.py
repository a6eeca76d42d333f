from django.urls import URLPattern, URLResolver, include, path

from annotator.rounds.views import (
    coverage,
    entities,
    housekeeping,
    new_project,
    overview,
    refresh,
    reports,
    sample,
    team,
    workbench,
)

of_scene = [
    path("", workbench.workbench, name="workbench"),
    path("consensus/", workbench.consensus, name="consensus"),
    path("answers/", workbench.answers, name="answers"),
    path("search/", workbench.search, name="search"),
    path("reopen/", overview.reopen, name="reopen"),
]

of_project: list[URLPattern | URLResolver] = [
    path("", overview.project, name="project"),
    path("resume/", workbench.resume, name="resume"),
    path("systems/", overview.run_systems, name="run-systems"),
    path("refresh/", refresh.refresh, name="refresh"),
    path("runs/<slug:system>/", refresh.run, name="project-run"),
    path("wikimedia/", overview.wikimedia, name="wikimedia"),
    path("pilot/", overview.pilot, name="pilot"),
    path("pairs/", team.pairs, name="pairs"),
    path("sample/", sample.sample, name="sample"),
    path("sample.jsonl", sample.download, name="sample-text"),
    path("guidelines/", team.guidelines, name="guidelines"),
    path("coverage/", coverage.of_project, name="project-coverage"),
    path("agreement/", reports.agreement, name="agreement"),
    path("entities/", entities.entities, name="entities"),
    path("entities/one/", entities.entity, name="entity"),
    path("entities/correct/", entities.correct, name="correct-entities"),
    path("settings/", housekeeping.settings, name="project-settings"),
    path("seats/", team.new_seat, name="new-seat"),
    path("seats/<int:number>/", team.change_seat, name="change-seat"),
    path("scenes/<int:number>/", include(of_scene)),
]

urlpatterns = [
    path("", overview.home, name="home"),
    path("join/<token>/", team.join, name="join"),
    path("corpus/debates/<int:id>/remove/", housekeeping.remove_debate, name="remove-debate"),
    path("corpus/loads/<int:id>/undo/", housekeeping.undo_load, name="undo-load"),
    path("profiles/", coverage.profiles, name="profiles"),
    path("profiles/coverage/", coverage.of_corpus, name="coverage"),
    path("explore/<int:run>/coverage/", coverage.of_run, name="run-coverage"),
    path("projects/all/", housekeeping.every_project, name="all-projects"),
    path("projects/all/<int:project_id>/owners/", housekeeping.give_owner, name="give-owner"),
    path("projects/new/", new_project.new_project, name="new-project"),
    path("projects/<int:project_id>/", include(of_project)),
]
