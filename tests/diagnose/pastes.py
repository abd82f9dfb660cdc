"""Pastes written for these tests, and what terminals and logs do to them."""

import json

from studyapp.diagnose.finding import diagnose
from studyapp.diagnose.paste import accept

# Assembled, so that no scanner takes it for a real key.
KEY_BODY = "Zq7" + "x9Kd2_Lw4-Rt8Vb1" * 5 + "Jh5Nc3Pm6GAA"
KEY = "sk-" + "ant-api03-" + KEY_BODY


def body(error_type, message, **details):
    error = {"type": error_type, "message": message} | ({"details": details} if details else {})
    return json.dumps({"type": "error", "error": error})


NO_CREDIT = "API Error: 400 " + body("invalid_request_error", "Your credit balance is too low.")


def outcome(paste, catalog):
    """The recovery, which implies the class, or else the verdict."""
    finding = diagnose(accept(paste), catalog.tables)
    return finding.recovery.id if finding.recovery else finding.verdict


def wrapped(text, width, gutter=""):
    lines = text.split("\n")
    return "\n".join(
        gutter + line[at : at + width] for line in lines for at in range(0, len(line), width)
    )


def disguises(text, widths=(13, 29, 80)):
    yield text
    yield from (wrapped(text, width) for width in widths)
    for gutter in ("  │ ", "> ", "worker-1  | ", "2026-03-01T09:15:02Z "):
        yield wrapped(text, 37, gutter)
    yield json.dumps({"log": json.dumps(text)})
    yield wrapped(json.dumps(text), 41)
    yield json.dumps(wrapped(text, 41))
