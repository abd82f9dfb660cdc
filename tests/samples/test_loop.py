"""The loop, composed with the other three samples as a reader would compose them."""

import json
from copy import deepcopy
from functools import partial

import anthropic
import pytest

from tests.samples.mock_api import DONE, REQUEST, MockAPI, error, reply, text, tool_call
from tests.samples.sources import loop, retry, stream, tool_error

FALLBACK = "claude-sonnet-5-6"
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"q": "x"}}


class Agent(MockAPI):
    def __init__(self, *answers):
        super().__init__(*answers)
        self.lookups = []

    def find_order(self, arguments):
        self.lookups.append(arguments)
        return "Packed."

    def run(self, fallback=None, **changes):
        send = retry.with_retries(self.client, stream.stream_reply, sleep=lambda _: None)
        run_tool = partial(tool_error.run_tool, {"find_order": self.find_order})
        return loop.run(send, {**REQUEST, **changes}, run_tool, fallback)

    def sent(self, field):
        return [request[field] for request in self.requests]


def refusal(category):
    return reply("refusal", text("Well"), stop_details={"type": "refusal", "category": category})


@pytest.mark.parametrize("reason", ["end_turn", "stop_sequence"])
def test_a_finished_reply_is_returned(reason):
    assert Agent(reply(reason, text("Yes."))).run().content[0].text == "Yes."


def test_every_tool_result_goes_back_alone_in_one_message():
    blocks = [text("Looking."), tool_call("toolu_1"), tool_call("toolu_2")]
    agent = Agent(reply("tool_use", *blocks), DONE)
    agent.run()
    _, turn, results = agent.sent("messages")[1]
    assert turn == {"role": "assistant", "content": blocks}
    assert results["role"] == "user"
    assert [block["tool_use_id"] for block in results["content"]] == ["toolu_1", "toolu_2"]


def test_a_failing_tool_is_reported_and_the_turn_goes_on():
    agent = Agent(reply("tool_use", tool_call(name="missing")), DONE)
    assert agent.run().stop_reason == "end_turn"
    [result] = agent.sent("messages")[1][-1]["content"]
    assert result["is_error"] is True
    assert json.loads(result["content"])["category"] == "invalid_input"


def test_a_retry_does_not_run_a_tool_again():
    agent = Agent(reply("tool_use", tool_call()), error(529), DONE)
    agent.run()
    assert agent.lookups == [{"order": "17"}]


@pytest.mark.parametrize("block", [text('{"status": "pa'), tool_call()], ids=["json", "tool call"])
def test_a_cut_reply_is_dropped_and_requested_again_with_a_higher_cap(block):
    agent = Agent(reply("max_tokens", block), DONE)
    assert agent.run().stop_reason == "end_turn"
    assert agent.sent("max_tokens") == [1024, 2048]
    assert agent.sent("messages")[1] == REQUEST["messages"]
    assert agent.lookups == []


@pytest.mark.parametrize("caps", [[20_000, 40_000, 64_000], [100_000], [0]])
def test_the_cap_rises_only_as_far_as_the_ceiling(caps):
    agent = Agent(reply("max_tokens", text("It")))
    with pytest.raises(loop.UnfinishedError):
        agent.run(max_tokens=caps[0])
    assert agent.sent("max_tokens") == caps


def test_a_paused_reply_is_appended_as_it_is_and_the_tools_are_kept():
    tools = [{"type": "web_search_20250305", "name": "web_search"}]
    agent = Agent(reply("pause_turn", SEARCH), DONE)
    agent.run(tools=tools)
    assert agent.sent("messages")[1][1:] == [{"role": "assistant", "content": [SEARCH]}]
    assert agent.sent("tools") == [tools, tools]


def test_a_schema_failure_is_resent_without_running_or_keeping_it():
    agent = Agent(reply("schema_enforcement_failed", tool_call()), DONE)
    agent.run()
    assert agent.requests[0] == agent.requests[1]
    assert agent.lookups == []


@pytest.mark.parametrize(
    ("reason", "blocks", "requests"),
    [
        ("tool_use", [tool_call()], 21),
        ("pause_turn", [SEARCH], 6),
        ("schema_enforcement_failed", [text("{}")], 3),
        ("model_context_window_exceeded", [text("It")], 1),
        ("refusal", [], 1),
        ("end_turn", [], 1),
        ("a_future_reason", [text("Done.")], 1),
    ],
)
def test_a_turn_that_cannot_finish_fails_loudly_after_bounded_calls(reason, blocks, requests):
    agent = Agent(reply(reason, *blocks))
    with pytest.raises(loop.UnfinishedError, match=reason) as raised:
        agent.run()
    assert raised.value.reply.stop_reason == reason
    assert len(agent.requests) == requests


def test_a_refusal_goes_to_the_fallback_model_without_its_partial_output():
    agent = Agent(refusal("cyber"), DONE)
    agent.run(FALLBACK)
    assert agent.requests[1] == {**agent.requests[0], "model": FALLBACK}


@pytest.mark.parametrize(("category", "requests"), [("cyber", 2), ("reasoning_extraction", 1)])
def test_a_refusal_that_no_other_model_can_cure_is_raised(category, requests):
    agent = Agent(refusal(category))
    with pytest.raises(loop.UnfinishedError, match="refusal"):
        agent.run(FALLBACK)
    assert len(agent.requests) == requests


def test_a_request_that_times_out_unless_streamed_gets_through():
    agent = Agent(lambda body: (DONE if body.get("stream") else error(504))(body))
    assert agent.run().stop_reason == "end_turn"


def test_an_api_error_reaches_the_caller_with_its_class():
    with pytest.raises(anthropic.EnforcedSpendLimitReachedError):
        Agent(error(429, "rate_limit_error", code="enforced_spend_limit_reached")).run()


def test_the_callers_request_is_left_unchanged():
    request = deepcopy(REQUEST)
    api = MockAPI(reply("max_tokens", text("It")), reply("pause_turn", SEARCH), DONE)
    loop.run(lambda given: api.client.messages.create(**given), request, run_tool=None)
    assert request == REQUEST
