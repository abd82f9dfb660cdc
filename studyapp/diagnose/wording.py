"""The sentences that the page and the command share."""

from django.utils.translation import gettext_lazy as _

from .finding import Finding

NO_TABLE = _(
    "This course has no signals table, so it can’t diagnose a paste. "
    "An instructor can copy tables/signals.md from the shipped course."
)
ROTATE = _("The paste held a key, now masked. Rotate it: others may have seen the original.")
HEADLINES = {
    "unsure": _("The evidence doesn’t decide"),
    "other-service": _("This error comes from another service"),
}
_WHAT_TO_LOG = _(
    "Log the request id, the status, the whole error body, the stop reason and the usage of "
    "one failing call, then paste that."
)
_ELSEWHERE = _("The course’s classes are for calls to Claude. See that service’s documentation.")
_RETRY_HELPS = {
    "yes": _("Yes, after a wait."),
    "no": _("No. Sending the same request again is not the cure."),
    "depends": _("It depends: see the recovery and the evidence."),
}
_SDK_RETRIES = {
    "yes": _("Yes, if the call used an official SDK: it retries this twice by default."),
    "no": _("No. The official SDKs don’t retry this."),
    "depends": _("It depends on the status: they retry 408, 409, 429 and 5xx, twice by default."),
}


def next_step(finding: Finding) -> str:
    """What to do about a verdict that names no class."""
    return str(_WHAT_TO_LOG if finding.verdict == "unsure" else _ELSEWHERE)


def retry_answers(finding: Finding) -> list[tuple[str, str]]:
    if finding.verdict != "diagnosed":
        return []
    retried = str(_SDK_RETRIES[finding.sdk_retries])
    if finding.shows_retries:
        retried += " " + str(_("The paste shows that your client has made several attempts."))
    return [
        (str(_("Will a retry help?")), str(_RETRY_HELPS[finding.retry_helps])),
        (str(_("Has the SDK already retried?")), retried),
    ]
