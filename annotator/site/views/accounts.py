"""The first account, the list of people, and changing or resetting a password."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from annotator.site.accounts import (
    BACKEND,
    ResetTokens,
    disable_account,
    enable_account,
    first_account_created,
    human_accounts,
    reset_path,
    set_administrator,
)
from annotator.site.forms import AccountForm
from annotator.site.http import address_of, for_administrators, reporting_errors
from annotator.site.models import FirstAccountLink, User


@login_not_required
@never_cache
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    link = FirstAccountLink.find(token)
    if not link:
        return render(request, "site/dead_link.html", status=404)
    form = AccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "site/first_account.html", {"form": form})
    with transaction.atomic():
        if not link.use():
            return render(request, "site/dead_link.html", status=404)
        user = form.save(is_superuser=True)
        starts = [start for _, start in first_account_created.send(sender=None, user=user) if start]
    login(request, user, BACKEND)
    return redirect(str(starts[0]) if starts else "home")


@for_administrators
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    everyone = human_accounts()
    context: dict[str, object] = {"people": everyone}
    if request.method == "POST":
        person = get_object_or_404(everyone, username=request.POST.get("name", ""))
        with reporting_errors(request):
            if "reset" in request.POST:
                context |= {"person": person, "link": address_of(reset_path(person), request)}
            elif person != request.user:  # so that there is always an administrator left
                messages.success(request, _change(person, request))
                return redirect("people")
    return render(request, "site/people.html", context)


def _change(person: User, request: HttpRequest) -> str:
    if "disable" in request.POST:
        return disable_account(person)
    if "enable" in request.POST:
        return enable_account(person)
    return set_administrator(person, "promote" in request.POST)


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "site/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed. Your other logins and your API tokens have ended."


reset = PasswordResetConfirmView.as_view(
    template_name="site/reset.html",
    token_generator=ResetTokens(),
    post_reset_login=True,
    post_reset_login_backend=BACKEND,
    success_url=reverse_lazy("home"),
)
