"""The fields of the pages that add or change a language model. A key is never written back into a page."""

from django import forms

from linkers.remote.llm_settings import DEFAULT_PROMPT, LlmSettings, without_secrets


class AddressField(forms.CharField):
    def prepare_value(self, value: str | None) -> str:
        return without_secrets(value or "")


class ChangeLanguageModelForm(forms.Form):
    address = AddressField(widget=forms.TextInput({"placeholder": "http://localhost:11434/v1"}))
    model = forms.CharField(required=False)
    key = forms.CharField(
        label="Key, if it needs one", required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    prompt = forms.CharField(
        required=False,
        initial=DEFAULT_PROMPT,
        widget=forms.Textarea({"rows": 5}),
        help_text="What to link. Tellers adds the format of the reply.",
    )

    @classmethod
    def initial_for(cls, settings: LlmSettings) -> dict[str, str]:
        return {"address": settings.address, "model": settings.model, "prompt": settings.prompt}


class LanguageModelForm(ChangeLanguageModelForm):
    prefix = "llm"
    name = forms.CharField()
    field_order = ["name"]
