from django.urls import path

from annotator.corpus import views

urlpatterns = [
    path("corpus/", views.corpus, name="corpus"),
    path("corpus/loads/<int:id>/", views.load, name="load"),
    path("corpus/debates/<int:id>/", views.debate, name="debate"),
]
