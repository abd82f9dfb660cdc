from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from .models import Learner


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Learner
        fields = ("username", "email")
        field_classes = {"username": UsernameField}
        labels = {"email": _("Email (optional)")}
        help_texts = {"email": _("Used only to reset your password.")}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if Learner.objects.named(name).exists():
            raise forms.ValidationError(_("This name is taken. If it is yours, sign in."))
        return name


class EmailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Learner
        fields = ("email",)
        labels = SignUpForm.Meta.labels
        help_texts = SignUpForm.Meta.help_texts


class DeletionForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, learner: Learner, *args: Any) -> None:
        super().__init__(*args)
        self.learner = learner
        if learner.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.learner.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("This is not your password."))
