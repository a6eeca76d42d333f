"""The forms for accounts, and the templates with which every form is drawn."""

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError
from django.forms.renderers import TemplatesSetting

from annotator.site.accounts import accounts_called, tidy_name
from annotator.site.models import User
from linkers.errors import UserError


class Renderer(TemplatesSetting):
    form_template_name = "site/form.html"
    field_template_name = "site/field.html"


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
        name = tidy_name(self.cleaned_data["username"])
        if accounts_called(name):
            raise forms.ValidationError("Someone here already has this name.")
        return name

    def save(self, **flags: bool) -> User:
        try:
            return User.objects.create_user(self.cleaned_data["username"], None, self.cleaned_data["password"], **flags)
        except IntegrityError:
            raise UserError("This name has just been taken. If that was you, log in with it.") from None


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """In any letter case, since a new name must differ from the others in more than that."""
        typed = tidy_name(self.cleaned_data["username"])
        return next((user.username for user in accounts_called(typed)), typed)
