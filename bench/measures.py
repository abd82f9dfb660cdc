"""One function for each group of targets. Each prints rows of a Markdown table."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

from django.conf import settings
from django.urls import reverse

from studyapp.catalog import live

from . import school
from .school import Pupil, random
from .server import Server, serving
from .traffic import Outcome, Request, get, on_schedule, one_by_one, post, throughput

SECONDS = 4  # For each run of wrk.
REPEATS = 3
SAMPLES = 200


def row(work: str, measured: str, target: str, met: bool) -> None:
    print(f"| {work} | {measured} | {target} | {'yes' if met else '**no**'} |", flush=True)


def answers(pupils: Sequence[Pupil], count: int) -> list[Request]:
    scenarios = [item for item in live.current().authored if item.kind == "scenario"]
    return [
        school.answer_request(random.choice(pupils), random.choice(scenarios)) for _ in range(count)
    ]


def drill_pages(pupils: Sequence[Pupil], count: int) -> list[Request]:
    items = random.choices(
        [item for item in live.current().authored if item.kind != "question"], k=count
    )
    return [get(f"/en/drills/{item.id}/", random.choice(pupils).session) for item in items]


def ratios(server: Server, database: Path, pupils: Sequence[Pupil]) -> None:
    rates: dict[str, list[tuple[float, float]]] = {}
    targets = {
        "Reference page, visitor": 0.5,
        "Lesson, visitor": 0.5,
        "Drill page, signed in": 0.12,
        "Graded answer": 0.05,
    }
    throughput(server.port, drill_pages(pupils, 2000), SECONDS)  # Warms the caches.
    for _ in range(REPEATS):
        baseline = throughput(server.port, [get("/healthz")], SECONDS)
        work = [
            [get("/en/reference/statuses/")],
            [get("/en/guide/stop-reasons/")],
            drill_pages(pupils, 2000),
            answers(pupils, 6000),
        ]
        before = _stored(database)
        for name, requests in zip(targets, work, strict=True):
            rates.setdefault(name, []).append(
                (throughput(server.port, requests, SECONDS), baseline)
            )
        if _stored(database) - before < 0.95 * SECONDS * rates["Graded answer"][-1][0]:
            raise SystemExit("Fewer answers were stored than were acknowledged.")
    for name, target in targets.items():
        rate, baseline = sorted(rates[name], key=lambda pair: pair[0] / pair[1])[REPEATS // 2]
        row(
            name,
            f"{rate / baseline:.3f} ({rate:,.0f} a second against {baseline:,.0f})",
            f"≥ {target}",
            rate / baseline >= target,
        )

    with urlopen(f"http://127.0.0.1:{server.port}/en/reference/statuses/") as first:
        header = f"If-None-Match: {first.headers['ETag']}\r\n"
    [repeat] = on_schedule(
        server.port, [(0, get("/en/reference/statuses/", expected=304, header=header))]
    )
    row("Repeat visit", "304" if repeat.ok else "not 304", "304", repeat.ok)


def _stored(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        return int(connection.execute("SELECT count(*) FROM drills_answer").fetchone()[0])


def growth(
    label: str, small: Server, large: Server, pupils: Sequence[Pupil], heavy: Sequence[Pupil] = ()
) -> None:
    """Median times, with the two servers asked in turn so that both meet the same noise."""

    def requests(who: Sequence[Pupil]) -> dict[str, list[Request]]:
        sessions = [random.choice(who).session for _ in range(SAMPLES)]
        return {
            "answer": answers(who, SAMPLES),
            "next item": [get("/en/next-drill/", session, expected=302) for session in sessions],
            "new round": [post("/en/study/", {}, session, expected=302) for session in sessions],
            "progress page": [get("/en/progress/", session) for session in sessions],
        }

    one_by_one([(s.port, request) for s in (small, large) for request in drill_pages(pupils, 800)])
    factors, for_small, for_large = {}, requests(pupils), requests(heavy or pupils)
    for name in for_small:
        pairs = zip(for_small[name], for_large[name], strict=True)
        times = one_by_one([turn for a, b in pairs for turn in ((small.port, a), (large.port, b))])
        factors[name] = median(times[1::2]) / median(times[::2])
    measured = ", ".join(f"{name} {factor:.2f}" for name, factor in factors.items())
    row(label, measured, "≤ 1.25", max(factors.values()) <= 1.25)


def dashboard(server: Server, pupils: Sequence[Pupil], instructor: Pupil, cohort: int) -> None:
    page = get(reverse("cohorts:dashboard", args=[cohort]), instructor.session)
    turns = [r for pupil in pupils[:40] for r in (get("/en/progress/", pupil.session), page)]
    times = one_by_one([(server.port, request) for request in turns])
    own, whole = median(times[::2]), median(times[1::2])
    measured = f"{whole / own:.1f} ({1000 * whole:.0f} ms against {1000 * own:.1f})"
    row("Dashboard of 500 learners, against a progress page", measured, "≤ 10", whole / own <= 10)


def steady_school(server: Server, pupils: Sequence[Pupil]) -> None:
    throughput(server.port, drill_pages(pupils, 2000), 2 * SECONDS)  # Warms the caches.
    schedule = []
    for pupil in pupils:
        offset = random.uniform(0, 10)
        for turn in range(6):
            mix = [
                *answers([pupil], 3),
                *drill_pages([pupil], 4),
                get("/en/next-drill/", pupil.session, 302),
            ]
            mix += [
                get("/en/progress/", pupil.session),
                get("/fr/reference/statuses/", pupil.session),
            ]
            schedule.append((offset + 10 * turn, random.choice(mix)))
    outcomes = on_schedule(server.port, schedule)
    p95 = 1000 * quantiles((outcome.seconds for outcome in outcomes), n=20)[-1]
    measured = f"{_errors(outcomes)} errors in {len(outcomes):,}, p95 {p95:.0f} ms"
    row(
        f"{len(pupils):,} learners, a request every 10 s",
        measured,
        "No error, p95 < 100 ms",
        not _errors(outcomes) and p95 < 100,
    )


def burst(label: str, server: Server, requests: Sequence[Request]) -> None:
    outcomes = on_schedule(server.port, [(0, request) for request in requests])
    measured = (
        f"{_errors(outcomes)} errors, the last after {max(o.seconds for o in outcomes):.1f} s"
    )
    row(label, measured, "No error", not _errors(outcomes))


def _errors(outcomes: Sequence[Outcome]) -> int:
    return sum(not outcome.ok for outcome in outcomes)


def start_up(folder: Path) -> None:
    def seconds(database: str) -> float:
        with serving(folder / database, settings.SHIPPED_CONTENT_DIR) as server:
            return server.seconds_to_start

    first = median(seconds(f"new-{n}.sqlite3") for n in range(REPEATS))
    later = median(seconds("new-0.sqlite3") for _ in range(REPEATS))
    row(
        "Start-up",
        f"{later:.1f} s; {first:.1f} s when it creates the database",
        "≤ 2 s",
        max(first, later) <= 2,
    )
