from django.urls import path

from annotator.jobs import views

urlpatterns = [path("jobs/", views.jobs, name="jobs")]
