"""Creating accounts. There is no sign-up page and no default password: every account starts from a one-time link."""

from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotator.site.models import FirstAccountLink, User
from linkers.errors import UserError

BACKEND = "django.contrib.auth.backends.ModelBackend"

# Sent with `user`. A receiver may return the address of the page on which the newcomer should start.
first_account_created = Signal()


class AccountForm(forms.Form):
    username = forms.CharField(
        label="Your name",
        help_text="You log in with it, and your team sees it.",
        max_length=150,
        widget=forms.TextInput(attrs={"autofocus": True, "autocomplete": "username"}),
    )
    password = forms.CharField(
        help_text="At least 8 characters.",
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean_username(self) -> str:
        name: str = User.normalize_username(" ".join(self.cleaned_data["username"].split()))
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("Someone here already has this name.")
        return name

    def save(self, **flags: bool) -> User:
        try:
            return User.objects.create_user(self.cleaned_data["username"], None, self.cleaned_data["password"], **flags)
        except IntegrityError:
            raise UserError("This name has just been taken. If that was you, log in with it.") from None


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """In any letter case, since no two names differ in that alone."""
        typed = " ".join(self.cleaned_data["username"].split())
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed


def log_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend=BACKEND)


def first_account_path() -> str | None:
    """Where the first account can be made, for as long as there is no administrator."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("first-account", args=[FirstAccountLink.issue().token])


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
    log_in(request, user)
    return redirect(str(starts[0]) if starts else "home")
