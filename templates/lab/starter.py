"""A Claude API client to improve, and a runner that has the lab grade it.

    pip install anthropic
    python lab_starter.py [ADDRESS] [--only CHALLENGE ...]

ADDRESS is a run's address, from its page. Without one, a new run is started.
The exit status is 0 if every challenge passes, 1 if one fails, and 2 if the lab can't be used.
"""

import argparse
import json
import os
import re
import sys
import threading
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import anthropic


def ask(client, request, tools):
    """Return the text of the model's whole answer, or raise if there can't be one.

    client   an anthropic.Anthropic that points at one challenge
    request  the arguments for client.messages.create() or .stream()
    tools    functions by name; call one as tools[block.name](block.input)
    """
    reply = client.messages.create(**request)
    return reply.content[0].text


# The runner. Nothing below needs changing.

LAB = "{{ lab }}"
LANGUAGE = "{{ LANGUAGE_CODE }}"
DUMMY_KEY = "lab-dummy-key"
SECONDS_ALLOWED = 50  # The challenges run side by side.


def new_request():
    def tool(name, description, **properties):
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        return {"name": name, "description": description, "input_schema": schema}

    order, amount = {"type": "string"}, {"type": "number"}
    return {
        "model": "claude-opus-5-6",
        "max_tokens": 1024,
        "messages": [
            {"role": "user", "content": "Hello, I have a question about an order."},
            {"role": "assistant", "content": "Of course. Which one?"},
            {"role": "user", "content": "Where is order 4417?"},
        ],
        "tools": [
            tool("track_parcel", "Find an order's parcel.", order=order),
            tool("refund_order", "Refund all or part of an order.", order=order, amount=amount),
            {"type": "web_search_20250305", "name": "web_search"},
        ],
    }


class Attempt(threading.Thread):
    """Calls `ask` on one challenge, and keeps how it ended."""

    def __init__(self, challenge):
        super().__init__(daemon=True)
        self.base_url = challenge["base_url"]
        self.client = anthropic.Anthropic(base_url=self.base_url, api_key=DUMMY_KEY)
        self.report = {"outcome": "timed-out", "tools_run": []}
        self.error = None

    def track_parcel(self, arguments):
        self.report["tools_run"].append("track_parcel")
        raise TimeoutError("The carrier's tracking service did not answer.")

    def refund_order(self, arguments):
        self.report["tools_run"].append("refund_order")
        return "Refunded."

    def run(self):
        tools = {"track_parcel": self.track_parcel, "refund_order": self.refund_order}
        try:
            answer = ask(self.client, new_request(), tools)
        except (Exception, SystemExit) as error:
            self.error = error
            self.report.update(outcome="raised")
        else:
            self.report.update(outcome="returned", text=str(answer or "")[-10_000:])


def call_lab(method, url, body=None):
    headers = {"Content-Type": "application/json", "Accept-Language": LANGUAGE}
    data = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(url, data, headers, method=method), timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        give_up(f"{url}: {error.code} {error.read(400).decode(errors='replace')}")
    except (OSError, ValueError) as error:
        give_up(f"{url}: {error}")


def give_up(message):
    print(message, file=sys.stderr)
    sys.exit(2)


def open_run(address):
    """A new run, or the one at this address with its earlier attempts cleared."""
    address = address.strip().rstrip("/") + "/"
    address = re.sub(r"/(en|fr)/lab/(runs/)?", "/lab/", address)  # A page's address will do.
    return call_lab("POST" if address.endswith("/lab/") else "DELETE", address)


def hide_real_credentials(run):
    """So that even a client made inside `ask` has no real key, and reaches only the lab."""
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        del os.environ[name]
    os.environ.update(ANTHROPIC_API_KEY=DUMMY_KEY, ANTHROPIC_BASE_URL=run["url"])


def show(result, error):
    print(f"{result['label']:8} {result['id']}")
    notes = [result["reason"], result["misconception"], *result["remarks"]]
    if error and result["verdict"] != "passed":
        notes.append(f"{type(error).__name__}: {error}"[:200])
    for note in filter(None, notes):
        print(f"{'':8}   {note}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("address", nargs="?", default=LAB)
    parser.add_argument("--only", nargs="+", default=[], metavar="CHALLENGE")
    arguments = parser.parse_args()

    run = open_run(arguments.address)
    challenges = {challenge["id"]: challenge for challenge in run["challenges"]}
    if unknown := set(arguments.only) - challenges.keys():
        parser.error(f"--only {' '.join(unknown)}: choose from {', '.join(challenges)}")
    hide_real_credentials(run)
    print(run["page"], end="\n\n", flush=True)

    running = [Attempt(challenges[id]) for id in dict.fromkeys(arguments.only or challenges)]
    for attempt in running:
        attempt.start()
    deadline = time.monotonic() + SECONDS_ALLOWED
    passed = []
    while running:
        time.sleep(0.05)
        for attempt in [a for a in running if not a.is_alive() or time.monotonic() > deadline]:
            running.remove(attempt)
            result = call_lab("POST", f"{attempt.base_url}/report", attempt.report)
            show(result, attempt.error)
            passed.append(result["verdict"] == "passed")
    print(f"\n{sum(passed)}/{len(passed)}")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
