"""Clients that start together against one token bucket. The same arguments give the same storm."""

import heapq
import math
import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

MOST_CLIENTS = 500
MOST_ATTEMPTS = 10  # With MOST_CLIENTS, this bounds the cost of a storm.
TOKENS_A_SECOND = 5
# In milliseconds, so that no rounding decides who gets a token.
SECOND = 1000
ROUND_TRIP = 100
FIRST_BACKOFF = 500
LONGEST_BACKOFF = 8000
TOKEN = SECOND // TOKENS_A_SECOND  # The time that one takes to refill.


class Strategy(TextChoices):
    AT_ONCE = "at-once", _("Retry at once")
    FIXED = "fixed", _("Fixed delay")
    EXPONENTIAL = "exponential", _("Exponential backoff")
    JITTER = "jitter", _("Backoff with jitter")
    RETRY_AFTER = "retry-after", _("retry-after, then jitter")


class Second(NamedTuple):
    number: int
    requests: int
    refused: int


@dataclass(frozen=True)
class Storm:
    strategy: Strategy
    clients: int
    seconds: list[Second]

    @property
    def requests(self) -> int:
        return sum(second.requests for second in self.seconds)

    @property
    def refused(self) -> int:
        return sum(second.refused for second in self.seconds)

    @property
    def served(self) -> int:
        return self.requests - self.refused

    @property
    def gave_up(self) -> int:
        return self.clients - self.served


def simulate(clients: int, bucket: int, strategy: Strategy, seed: int = 0) -> Storm:
    chance = random.Random(seed)
    due = [(0, 1)] * clients  # When, and which attempt.
    credit, then = bucket * TOKEN, 0
    requests: Counter[int] = Counter()
    refused: Counter[int] = Counter()
    while due:
        now, attempt = heapq.heappop(due)
        credit, then = min(bucket * TOKEN, credit + now - then), now
        requests[now // SECOND] += 1
        if credit >= TOKEN:
            credit -= TOKEN
            continue
        refused[now // SECOND] += 1
        if attempt < MOST_ATTEMPTS:
            retry_after = math.ceil((TOKEN - credit) / SECOND) * SECOND
            wait = _wait(strategy, attempt, retry_after, chance)
            heapq.heappush(due, (now + ROUND_TRIP + wait, attempt + 1))
    seconds = [Second(n, requests[n], refused[n]) for n in range(then // SECOND + 1)]
    return Storm(strategy, clients, seconds)


def _wait(strategy: Strategy, attempt: int, retry_after: int, chance: random.Random) -> int:
    backoff = min(FIRST_BACKOFF << (attempt - 1), LONGEST_BACKOFF)
    jittered = chance.randint(0, backoff)
    return {
        Strategy.AT_ONCE: 0,
        Strategy.FIXED: SECOND,
        Strategy.EXPONENTIAL: backoff,
        Strategy.JITTER: jittered,
        Strategy.RETRY_AFTER: retry_after + jittered,
    }[strategy]
