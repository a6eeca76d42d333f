from django.urls import path

from annotator.corpus.views import debates, register, systems

urlpatterns = [
    path("corpus/", debates.corpus, name="corpus"),
    path("corpus/loads/<int:id>/", debates.load, name="load"),
    path("corpus/debates/<int:id>/", debates.debate, name="debate"),
    *register.urlpatterns,
    *systems.urlpatterns,
]
