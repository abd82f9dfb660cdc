import base64
from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import escape
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from .columns import Role
from .files import LARGEST_FILE
from .rows import SheetLayout


class UploadForm(forms.Form):
    """The file comes once. After that, the preview's form carries it, so nothing is stored."""

    file = forms.FileField(
        label=_("File"),
        required=False,
        allow_empty_file=True,
        help_text=_("GIFT, Aiken, CSV or XLSX, up to 5 MB and 2,000 questions."),
        widget=forms.FileInput({"accept": ".gift,.txt,.csv,.tsv,.xlsx", "required": True}),
    )
    language = forms.ChoiceField(label=_("Language of the questions"), choices=settings.LANGUAGES)
    private = forms.BooleanField(
        label=_("Keep them private, for a test"),
        required=False,
        help_text=_("Learners meet a private question only in an assignment."),
    )
    name = forms.CharField(required=False, widget=forms.HiddenInput)
    carried = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if file := cleaned.get("file"):
            return cleaned | {"name": file.name, "data": file.read(LARGEST_FILE + 1)}
        try:
            data = base64.urlsafe_b64decode(cleaned.get("carried", ""))
        except ValueError:
            data = b""
        if not data:
            self.add_error("file", _("Choose a file."))
        return cleaned | {"data": data}


class ColumnsForm(forms.Form):
    """Which column is which. It starts from the guess, and is bound once the preview has it."""

    header_line = forms.IntegerField(
        label=_("Line of the headers"), min_value=0, help_text=_("0 if the sheet has none.")
    )

    def __init__(self, guess: SheetLayout, data: Any) -> None:
        super().__init__(data, initial={"header_line": guess.header_line})
        self.guess = guess
        for column, role in enumerate(guess.roles):
            label = guess.header.cell(column) or gettext("Column {n}").format(n=column + 1)
            example = next(filter(None, (row.cell(column) for row in guess.rows)), "")
            self.fields[f"column_{column}"] = forms.ChoiceField(
                label=Truncator(label).chars(40),
                choices=Role.choices,
                initial=role,
                help_text=escape(Truncator(example).chars(60)),
            )

    @property
    def layout(self) -> SheetLayout:
        if not self.is_valid():
            return self.guess
        chosen = self.cleaned_data
        roles = [Role(chosen[f"column_{column}"]) for column in range(len(self.guess.roles))]
        return SheetLayout(self.guess.sheet, chosen["header_line"], roles)
