"""The half of a download that is one learner's: their rounds, their map and their checks."""

import re
from random import Random
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse
from msgspec import Struct

from studyapp.catalog.catalog import Catalog
from studyapp.drills import wordings
from studyapp.drills.attempts import resume
from studyapp.drills.models import Verdict
from studyapp.drills.serving import LocalizedExercise, exercise_for, store_snapshots
from studyapp.grading.verdict import is_complete
from studyapp.path.outline import Outline
from studyapp.path.views import outline_of
from studyapp.progress.agenda import Agenda
from studyapp.progress.models import Round, RoundKind
from studyapp.progress.rounds import entries_of, unfinished_rounds
from studyapp.reference import checks
from studyapp.server.language import page_language

from . import planning
from .course import contents
from .pages import files_in, page_at
from .verdicts import Verdicts, verdicts_for

_MAIN = re.compile(r"<main[^>]*>(.*)</main>", re.DOTALL)


class Question(Struct):
    address: str
    title: str
    verdict: str = ""  # If it has been answered already. It then needs no `html`.
    html: str = ""


class DownloadedRound(Struct):
    address: str
    questions: list[Question]


class Personal(Struct):
    rounds: list[DownloadedRound]
    verdicts: dict[str, Verdicts]  # By the digest of the wording.
    checks: dict[str, str]  # By item, the form that would give its answer again.
    lessons_done: list[str]
    next_lesson: str
    pages: dict[str, str]
    files: list[str]


def personal_download(agenda: Agenda, random: Random) -> Personal:
    catalog, outline = agenda.catalog, outline_of(agenda)
    # Neither assignments nor tests.
    kinds = (RoundKind.REVIEW, RoundKind.CHOSEN)
    begun = [one for one in unfinished_rounds(agenda.learner, catalog) if one.kind in kinds][:1]
    used = {item_id for round in begun for item_id, _reason in round.entries}
    planned = planning.plan_rounds(agenda, outline.standing.taught, used, random)

    shown: list[LocalizedExercise] = []
    rounds = [
        DownloadedRound(round.get_absolute_url(), _questions(catalog, round, shown))
        for round in (*begun, *planned)
    ]
    store_snapshots(*shown)
    verdicts = {served.digest: verdicts_for(catalog, served) for served in shown}
    pages = _pages(outline, rounds)
    texts = [question.html for round in rounds for question in round.questions]
    files = files_in([*pages.values(), *texts, *(one.html for one in verdicts.values())])
    return Personal(
        rounds,
        verdicts,
        _answered_checks(agenda),
        [step.lesson.id for step in outline.steps if step.lesson and step.stage == "done"],
        outline.next.lesson.id if outline.next and outline.next.lesson else "",
        pages,
        [address for address, _body in contents(catalog, files)],
    )


def _questions(catalog: Catalog, round: Round, shown: list[LocalizedExercise]) -> list[Question]:
    """Adds to `shown` the exercises that it renders."""
    is_planned = round.learner_id is None
    answers = {} if is_planned else {e.number: e.answer for e in entries_of(round, catalog)}
    plan = [(planning.FIELD, planning.signed_plan(round))] if is_planned else []
    questions = []
    for number, (item_id, _reason) in enumerate(round.entries, 1):
        item = catalog.items.get(item_id)
        if item is None or item.case:
            continue
        served = exercise_for(catalog, item)
        address = reverse("progress:round-item", args=[round.id, number])
        question = Question(address, served.exercise(page_language()).title)
        if answer := answers.get(number):
            question.verdict = answer.verdict
        else:
            question.html = _ask(address, round, number, served, plan)
            shown.append(served)
        questions.append(question)
    return questions


def _ask(
    address: str, round: Round, number: int, served: LocalizedExercise, plan: list[tuple[str, str]]
) -> str:
    """The inside of the page that would ask it online."""
    name, exercise = round.attempt(number), served.exercise(page_language())
    english = served.exercise("en")
    context = {
        "round": round,
        "number": number,
        "exercise": exercise,
        "attempt": resume(exercise, name, QueryDict(), round.recall_first),
        "english": None if english is exercise else english,
        "fields": [*plan, (wordings.FIELD, wordings.signed(served, name))],
        "asks_confidence": True,
    }
    [main] = _MAIN.findall(page_at(address, "progress/round_item.html", context))
    return str(main)


def _pages(outline: Outline, rounds: list[DownloadedRound]) -> dict[str, str]:
    guide, context = reverse("reference:guide"), {"verdicts": Verdict.choices}
    pages = {one.address: page_at(one.address, "offline/round.html", context) for one in rounds}
    return pages | {guide: page_at(guide, "offline/map.html", {"outline": outline})}


def _answered_checks(agenda: Agenda) -> dict[str, str]:
    """But for those whose choices an edit has taken away."""
    if agenda.learner.pk is None:
        return {}
    forms = {}
    attempts = map(checks.attempt_name, agenda.catalog.lesson_of_check)
    answers = agenda.learner.answers.filter(attempt__in=attempts)
    for item_id, choices in answers.values_list("item", "choices"):
        served = checks.playable(agenda.catalog, item_id)
        steps = served.exercise("en").steps if served else []
        if served and all(is_complete(step, choices.get(step.name, ())) for step in steps):
            fields = {checks.FIELD: item_id, wordings.FIELD: served.digest, **choices}
            forms[item_id] = urlencode(fields, doseq=True)
    return forms
