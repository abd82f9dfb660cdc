from django import forms
from django.utils.translation import gettext_lazy as _

from .storm import MOST_CLIENTS, Strategy

DEFAULTS = {"clients": "100", "bucket": "10", "strategy": Strategy.EXPONENTIAL.value}


class StormForm(forms.Form):
    clients = forms.IntegerField(label=_("Clients"), min_value=1, max_value=MOST_CLIENTS)
    bucket = forms.IntegerField(label=_("Bucket size"), min_value=1, max_value=MOST_CLIENTS)
    strategy = forms.TypedChoiceField(label=_("Strategy"), choices=Strategy, coerce=Strategy)
