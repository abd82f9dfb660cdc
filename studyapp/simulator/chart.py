"""Where a storm's bars go, in a drawing as wide as a phone."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .storm import Storm

LEFT, WIDTH = 38, 280
BASELINE, HEIGHT = 160, 140


class Bar(NamedTuple):
    x: float
    top: float
    served: float  # Heights. Those served are at the foot of the bar.
    refused: float
    served_top: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    bar_width: float
    times: list[tuple[float, int]]  # Ticks, as a position and a value.
    counts: list[tuple[float, int]]


def draw(storm: Storm, seconds: int) -> Chart:
    """`seconds` is the least that the time axis spans, so that strategies can share one."""
    span = math.ceil(seconds / 10) * 10
    peak = math.ceil(max(second.requests for second in storm.seconds) / 10) * 10
    across, up = WIDTH / span, HEIGHT / peak
    bars = [
        Bar(
            LEFT + number * across,
            BASELINE - requests * up,
            (requests - refused) * up,
            refused * up,
            BASELINE - (requests - refused) * up,
        )
        for number, requests, refused in storm.seconds
        if requests
    ]
    times = [(LEFT + n * across, n) for n in range(0, span + 1, 10)]
    return Chart(bars, across * 0.85, times, [(BASELINE - n * up, n) for n in (0, peak // 2, peak)])
