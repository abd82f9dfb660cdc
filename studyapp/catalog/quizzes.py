"""Table quizzes: questions made from the rows, so that a new row brings its own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, override

from . import LANGUAGES
from .items import Choice, Item, Part, Pick, Wording
from .tables import Row, Tables
from .text import fingerprint

KIND = "quiz"
NAME = gettext_lazy("Table quiz")
WRONG_OPTIONS = 3


@dataclass(frozen=True)
class Quiz:
    variant: str  # Tells apart the questions on one row. Stored answers depend on it.
    row: Row
    title: str
    stem: str
    explanation: str
    pick: Pick


@lru_cache(maxsize=4)
def quizzes(tables: Tables) -> tuple[Item, ...]:
    wordings: dict[tuple[str, str], dict[str, Wording]] = {}
    for language in LANGUAGES:
        with override(language):
            for quiz in (quiz for make in _MAKERS for quiz in make(tables, language)):
                if len(quiz.pick.choices) > 1:
                    part = Part(quiz.stem, explanation=quiz.explanation, picks=(quiz.pick,))
                    by_language = wordings.setdefault((quiz.row.ref, quiz.variant), {})
                    by_language[language] = Wording(quiz.title, (part,))
    return tuple(
        # The id is in the page's address, where the row's name would give the answer away.
        Item(
            f"quiz-{fingerprint(f'{ref}:{variant}')}",
            KIND,
            words,
            objective="error-type",
            facts=(ref,),
        )
        for (ref, variant), words in wordings.items()
    )


def _among(
    key: Row, rows: Iterable[Row], text: Callable[[Row], str], why: Callable[[Row], str]
) -> Pick:
    """The key among a few other rows, the same ones in every language."""
    others = [row for row in rows if row is not key]
    others.sort(key=lambda row: fingerprint(key.id + row.id))
    choices = [
        Choice(fingerprint(row.ref), text(row), why(row), right=row is key)
        for row in (key, *others[:WRONG_OPTIONS])
    ]
    return Pick("choice", tuple(choices))


def _fixed(answer: str, labels: dict[str, str], misconception: str = "") -> Pick:
    choices = (
        Choice(id, label, misconception="" if id == answer else misconception, right=id == answer)
        for id, label in labels.items()
    )
    return Pick("choice", tuple(choices), shuffled=False)


def _typed(answer: str, strings: Iterable[str], tables: Tables, language: str) -> Pick:
    choices = {
        s.casefold(): Choice(s.casefold(), f"`{s}`", right=s == answer) for s in strings if s
    }
    for row in tables.rows("near-misses").values():
        note = row.words("note", language)
        choices.setdefault(row.id, Choice(row.id, f"`{row.id}`", note, near_miss=True))
    return Pick("choice", tuple(choices.values()), shuffled=False, typed=True)


def _outlooks(*keywords: str) -> dict[str, str]:
    labels = {"yes": _("Yes"), "no": _("No"), "depends": _("It depends")}
    return {keyword: labels[keyword] for keyword in keywords}


def _sentences(*texts: str) -> str:
    return " ".join(
        text if text.endswith((".", "?", "!")) else f"{text}." for text in texts if text
    )


def _statuses(tables: Tables, language: str) -> Iterator[Quiz]:
    rows = list(tables.rows("statuses").values())
    types = [row.value("type") for row in rows]
    classes = [row.value("python") for row in tables.rows("exceptions").values()]
    classes += [row.value("sdk-class") for row in rows]
    for row in rows:
        about = {"status": row.id, "type": row.value("type")}
        why = _sentences(row.words("cause", language), row.words("action", language))
        if row.value("type"):
            stem = _("Which `error.type` is documented for status **{status}**?").format(**about)
            pick = _typed(row.value("type"), types, tables, language)
            yield Quiz("type", row, _("From status to type"), stem, why, pick)
            stem = _("Which status is documented for `{type}`?").format(**about)
            rivals = [other for other in rows if other.value("type") not in ("", row.value("type"))]
            pick = _among(row, rivals, lambda r: r.id, lambda r: f"`{r.value('type')}`")
            yield Quiz("status", row, _("From type to status"), stem, why, pick)
        stem = _("By default, do the SDKs retry a **{status}**?").format(**about)
        pick = _fixed(row.value("sdk-retries"), _outlooks("yes", "no", row.value("sdk-retries")))
        yield Quiz("sdk-retries", row, _("Does the SDK retry?"), stem, why, pick)
        stem = _("After a **{status}**, does it help to wait and send the same request again?")
        pick = _fixed(row.value("retry-helps"), _outlooks("yes", "no", "depends"))
        yield Quiz("retry-helps", row, _("Will a retry help?"), stem.format(**about), why, pick)
        stem = _("Which exception class does the Python SDK map status **{status}** to?")
        pick = _typed(row.value("sdk-class"), classes, tables, language)
        yield Quiz("exception", row, _("Exception class"), stem.format(**about), why, pick)


def _stop_reasons(tables: Tables, language: str) -> Iterator[Quiz]:
    rows = tables.rows("stop-reasons")
    for row in rows.values():
        why = _sentences(row.words("meaning", language), row.words("handling", language))
        stem = _("A reply ends with the stop reason `{id}`. What do you do?").format(id=row.id)
        # Two stop reasons of one class may be handled alike, so neither is the other's distractor.
        rivals = [other for other in rows.values() if other.value("class") != row.value("class")]
        pick = _among(row, rivals, lambda r: r.words("in-short", language), _handles)
        yield Quiz("handling", row, _("From stop reason to handling"), stem, why, pick)
        stem = (
            _("Which `stop_reason` has this meaning?") + f"\n\n> {row.words('meaning', language)}"
        )
        pick = _typed(row.id, rows, tables, language)
        yield Quiz(
            "name", row, _("Name the stop reason"), stem, row.words("handling", language), pick
        )


def _handles(row: Row) -> str:
    return _("This is how to handle `{id}`.").format(id=row.id)


def _tool_errors(tables: Tables, language: str) -> Iterator[Quiz]:
    rows = tables.rows("tool-errors").values()
    for row in rows:
        why = row.words("meaning", language)
        stem = _("A tool reports an error of category `{id}`. By convention, what comes next?")
        pick = _among(row, rows, lambda r: r.words("next-move", language), _handles)
        yield Quiz("move", row, _("From tool error to action"), stem.format(id=row.id), why, pick)
        stem = _("By convention, which category of tool error calls for this move?")
        stem += f"\n\n> {row.words('next-move', language)}"
        pick = _among(row, rows, lambda r: f"`{r.id}`", lambda r: r.words("next-move", language))
        yield Quiz("category", row, _("From action to tool error"), stem, why, pick)


def _strings(tables: Tables, language: str) -> Iterator[Quiz]:
    title = _("Real string or near miss?")
    labels = {"real": _("The real string"), "near-miss": _("A near miss")}
    for row in tables.rows("near-misses").values():
        note = row.words("note", language)
        for answer, string in (("near-miss", row.id), ("real", row.value("real-string"))):
            stem = _("Is `{string}` a value of `{field}` in the Claude API?")
            stem = stem.format(string=string, field=row.value("field"))
            why = _("`{real}` is real; `{fake}` is not.").format(
                real=row.value("real-string"), fake=row.id
            )
            yield Quiz(answer, row, title, stem, f"{why} {note}", _fixed(answer, labels))


def _misconceptions(tables: Tables, language: str) -> Iterator[Quiz]:
    labels = {"true": _("True"), "false": _("False")}
    for row in tables.rows("misconceptions").values():
        for answer, column in (("false", "belief"), ("true", "in-short")):
            stem = "> " + _sentences(row.words(column, language))
            pick = _fixed(answer, labels, misconception=row.id)
            yield Quiz(answer, row, _("True or false?"), stem, row.words("reality", language), pick)


_MAKERS = (_statuses, _stop_reasons, _tool_errors, _strings, _misconceptions)
