from django.conf import settings
from django.utils.translation import get_language


def page_language() -> str:
    """The language of the page being served: "en" or "fr"."""
    return get_language() or settings.LANGUAGE_CODE
