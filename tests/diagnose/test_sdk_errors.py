"""What the real SDK raises and returns, as a traceback or a print would show it."""

import json
import traceback

import anthropic
import httpx2
import pytest

from studyapp.diagnose.finding import diagnose
from tests.samples.mock_api import REQUEST, MockAPI, network_failure, text, tool_call

from .pastes import body, disguises, outcome

WIDTHS = (20, 27, 33, 47, 64, 80, 120)


def raised(answer, **request):
    client = MockAPI(answer).client.with_options(max_retries=0)
    with pytest.raises((anthropic.APIError, ValueError)) as caught:
        list(client.messages.create(**REQUEST | request))
    return "".join(traceback.format_exception(caught.value))


def outcomes(paste, catalog):
    return {outcome(text, catalog) for text in disguises(paste, WIDTHS)}


@pytest.mark.parametrize(
    ("status", "error_type", "message", "code", "expected"),
    [
        (400, "invalid_request_error", "top_k: too high", "", "fix-request"),
        (401, "authentication_error", "No.", "", "fix-credentials"),
        (402, "billing_error", "No.", "", "fix-billing"),
        (403, "permission_error", "No.", "", "obtain-access"),
        (404, "not_found_error", "model: claude-opus-9", "", "fix-request"),
        (409, "conflict_error", "No.", "", "resolve-then-retry"),
        (413, "request_too_large", "No.", "", "shrink-payload"),
        (429, "rate_limit_error", "Over 50 requests per minute.", "", "backoff"),
        (429, "rate_limit_error", "Slow down.", "", "backoff"),
        (429, "rate_limit_error", "No.", "ramp_limit_exceeded", "ramp-gradually"),
        (429, "rate_limit_error", "No.", "enforced_spend_limit_reached", "raise-limit"),
        (500, "api_error", "No.", "", "backoff"),
        (504, "timeout_error", "No.", "", "backoff"),
        (529, "overloaded_error", "Overloaded", "", "backoff"),
    ],
)
def test_status_errors(shipped, status, error_type, message, code, expected):
    content = body(error_type, message, error_code=code)
    paste = raised(lambda _: httpx2.Response(status, content=content))
    assert outcomes(paste, shipped) == {expected}
    documented = shipped.row(f"statuses/{status}").value("sdk-retries")
    assert diagnose(paste, shipped.tables).sdk_retries == documented


def test_a_lost_connection_is_transient_and_a_ten_minute_timeout_is_not(shipped):
    assert outcomes(raised(network_failure()), shipped) == {"backoff"}
    assert outcomes(raised(network_failure(httpx2.ReadTimeout)), shipped) == {"stream-or-batch"}


def test_the_streaming_guard(shipped):
    paste = raised(network_failure(), max_tokens=64_000)
    assert outcomes(paste, shipped) == {"stream-or-batch"}


def test_an_overload_inside_a_stream(shipped):
    frame = f"event: error\ndata: {body('overloaded_error', 'Overloaded')}\n\n"
    paste = raised(lambda _: httpx2.Response(200, content=frame), stream=True)
    assert outcomes(paste, shipped) == {"restart-stream"}
    assert outcome(paste.splitlines()[-1], shipped) == "restart-stream"


@pytest.mark.parametrize(
    ("stop_reason", "content", "expected"),
    [
        ("end_turn", [text("Done.")], "use-response"),
        ("end_turn", [], "send-results-alone"),
        ("stop_sequence", [text("Done.")], "use-response"),
        ("tool_use", [tool_call()], "run-tool"),
        ("max_tokens", [text("It is")], "raise-budget"),
        ("model_context_window_exceeded", [text("It is")], "trim-context"),
        ("pause_turn", [text("Searching.")], "continue-turn"),
        ("refusal", [], "switch-model"),
        ("schema_enforcement_failed", [text("{}")], "discard-and-resend"),
    ],
)
def test_replies(shipped, stop_reason, content, expected):
    reply = {"type": "message", "role": "assistant", "content": content, "stop_reason": stop_reason}
    message = MockAPI(lambda _: httpx2.Response(200, json=reply)).client.messages.create(**REQUEST)
    assert outcomes(repr(message), shipped) == {expected}
    assert outcomes(json.dumps(reply, indent=2), shipped) == {expected}
