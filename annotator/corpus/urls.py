from django.urls import path

from annotator.corpus.views import debates, register, systems

urlpatterns = [
    path("corpus/", debates.corpus, name="corpus"),
    path("corpus/loads/<int:id>/", debates.load, name="load"),
    path("corpus/debates/<int:id>/", debates.debate, name="debate"),
    path("register/", register.register, name="register"),
    path("register/entry/", register.entry, name="register-entry"),
    path("register/term/", register.term, name="register-term"),
    path("register/files/<int:id>/remove/", register.remove, name="remove-register-file"),
    path("systems/", systems.systems, name="systems"),
    path("systems/builds/<int:id>/", systems.build, name="kb-build"),
    path("systems/knowledge-bases/remove/", systems.remove_kb, name="remove-kb"),
    path("systems/<slug:name>/change/", systems.change, name="change-system"),
    path("systems/<slug:name>/", systems.system, name="system"),
]
