"""What administrators do about accounts. A forgotten password needs no mail server: they pass on a link."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache

from annotator.site.access import for_administrators
from annotator.site.accounts import BACKEND
from annotator.site.models import User


def address_of(path: str, request: HttpRequest | None = None) -> str:
    """A link to pass on to someone else."""
    if settings.PUBLIC_URL or not request:
        return f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{path}"
    return request.build_absolute_uri(path)


def reset_path(user: User) -> str:
    """It works once, and for three days."""
    return reverse("reset", args=[urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)])


@for_administrators
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    everyone = User.objects.filter(is_model=False).order_by("username")
    context: dict[str, object] = {"people": everyone}
    if request.method == "POST":
        person = get_object_or_404(everyone, username=request.POST.get("name", ""))
        if "reset" in request.POST:
            context |= {"person": person, "link": address_of(reset_path(person), request)}
        elif person != request.user:  # so that there is always an administrator left
            everyone.filter(pk=person.pk).update(is_superuser="promote" in request.POST)
            messages.success(
                request, f"{person} is {'now' if 'promote' in request.POST else 'no longer'} an administrator."
            )
            return redirect("people")
    return render(request, "site/people.html", context)


reset = PasswordResetConfirmView.as_view(
    template_name="site/reset.html",
    post_reset_login=True,
    post_reset_login_backend=BACKEND,
    success_url=reverse_lazy("home"),
)
