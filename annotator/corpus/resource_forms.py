"""The fields of the pages that correct a term or change a system. The functions that the views call check them."""

from django import forms

from linkers.debate import House, Role


def _text(label: str, placeholder: str = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.TextInput({"placeholder": placeholder}))


class TermForm(forms.Form):
    name = forms.CharField(label="Full name")
    surname = _text("Surname", "with its particles")
    uri = _text("URI", "made from the name, if empty")
    same_as = _text("Other URIs", "separated by spaces")
    role = forms.ChoiceField(required=False, choices=[(role.value, role.capitalize()) for role in Role])
    house = forms.ChoiceField(required=False, choices=[(house.value, house.capitalize()) for house in House])
    party = _text("Party")
    portfolio = _text("Portfolio")
    constituency = _text("Constituency")
    start = _text("From", "YYYY-MM-DD, or a year")
    end = _text("To", "empty if it goes on")


class NewAddressForm(forms.Form):
    source = forms.CharField(label="New address", help_text="In full, with its password or key if it needs one.")


class NewSettingsForm(forms.Form):
    source = forms.CharField(label="Plug-in and settings")


class NewFileForm(forms.Form):
    source = forms.FileField(label="New file")
