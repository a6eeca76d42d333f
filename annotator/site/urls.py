from django.contrib.auth import views as auth
from django.urls import include, path

from annotator.site.forms import LoginForm
from annotator.site.views import accounts

urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="site/login.html", form_class=LoginForm), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("welcome/<token>/", accounts.first_account, name="first-account"),
    path("people/", accounts.people, name="people"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("reset/<uidb64>/<token>/", accounts.reset, name="reset"),
    path("", include("annotator.corpus.urls")),
    path("", include("annotator.rounds.urls")),
    path("", include("annotator.results.urls")),
    path("", include("annotator.explore.urls")),
    path("", include("annotator.jobs.urls")),
    path("", include("annotator.api.urls")),
]
