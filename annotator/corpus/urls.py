from django.urls import path

from annotator.corpus import register_views, system_views, views

urlpatterns = [
    path("corpus/", views.corpus, name="corpus"),
    path("corpus/loads/<int:id>/", views.load, name="load"),
    path("corpus/debates/<int:id>/", views.debate, name="debate"),
    *register_views.urlpatterns,
    *system_views.urlpatterns,
]
