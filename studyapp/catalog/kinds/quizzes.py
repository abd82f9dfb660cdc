"""Table quizzes: questions made from the rows, so that a new row brings its own."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, override

from studyapp.catalog import LANGUAGES
from studyapp.catalog.items import AuthoredPart, AuthoredStep, Choice, Item, Wording
from studyapp.catalog.tables.rows import Row, Tables
from studyapp.catalog.text import fingerprint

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
    pick: AuthoredStep


@lru_cache(maxsize=4)
def quizzes(tables: Tables) -> tuple[Item, ...]:
    wordings: dict[tuple[str, str], dict[str, Wording]] = {}
    for language in LANGUAGES:
        with override(language):
            for quiz in (quiz for make in _MAKERS for quiz in make(tables, language)):
                if _is_fair(quiz):
                    part = AuthoredPart(quiz.stem, explanation=quiz.explanation, picks=(quiz.pick,))
                    by_language = wordings.setdefault((quiz.row.ref, quiz.variant), {})
                    by_language[language] = Wording(quiz.title, (part,))
    # An id is in the page's address, where the row's name would give the answer away.
    items = (
        Item(
            f"quiz-{fingerprint(f'{ref}:{variant}')}",
            KIND,
            words,
            objective="error-type",
            facts=(ref,),
        )
        for (ref, variant), words in wordings.items()
    )
    # So would a list in which each false statement came just before a true one.
    return tuple(sorted(items, key=lambda item: item.id))


def _is_fair(quiz: Quiz) -> bool:
    """Whether there is something to choose from, and the stem doesn't spell out the key."""
    pick = quiz.pick
    keys = [choice.text.strip("`").lower() for choice in pick.choices if choice.right]
    stem = quiz.stem.lower()
    given_away = (pick.typed or pick.shuffled) and any(
        key in stem and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", stem) for key in keys
    )
    return 0 < len(keys) < len(pick.choices) and not given_away


def _among(
    key: Row, rows: Iterable[Row], text: Callable[[Row], str], why: Callable[[Row], str]
) -> AuthoredStep:
    """The key among a few other rows, the same ones in every language."""
    others = [row for row in rows if text(row) != text(key)]
    others.sort(key=lambda row: fingerprint(key.id + row.id))
    choices = [
        Choice(fingerprint(row.ref), text(row), why(row), right=row is key)
        for row in (key, *others[:WRONG_OPTIONS])
    ]
    return AuthoredStep("choice", tuple(choices))


def _fixed(answer: str, labels: dict[str, str], misconception: str = "") -> AuthoredStep:
    choices = (
        Choice(id, label, misconception="" if id == answer else misconception, right=id == answer)
        for id, label in labels.items()
    )
    return AuthoredStep("choice", tuple(choices), shuffled=False)


def _typed(
    answers: Collection[str], strings: Iterable[str], tables: Tables, language: str
) -> AuthoredStep:
    choices = {
        s.casefold(): Choice(s.casefold(), f"`{s}`", right=s in answers) for s in strings if s
    }
    for row in tables.rows("near-misses").values():
        note = row.words("note", language)
        choices.setdefault(row.id, Choice(row.id, f"`{row.id}`", note, near_miss=True))
    return AuthoredStep("choice", tuple(choices.values()), shuffled=False, typed=True)


def _sentences(*texts: str) -> str:
    return " ".join(
        text if text.endswith((".", "?", "!")) else f"{text}." for text in texts if text
    )


def _statuses(tables: Tables, language: str) -> Iterator[Quiz]:
    rows = [row for row in tables.rows("statuses").values() if row.value("type")]
    types = [row.value("type") for row in rows]
    for row in rows:
        why = _about_status(row, language)
        stem = _("Which `error.type` is documented for status **{status}**?").format(status=row.id)
        pick = _typed([row.value("type")], types, tables, language)
        yield Quiz("type", row, _("From status to type"), stem, why, pick)
        stem = _("Which status is documented for `{type}`?").format(type=row.value("type"))
        rivals = [other for other in rows if other.value("type") != row.value("type")]
        pick = _among(row, rivals, lambda r: r.id, lambda r: f"`{r.value('type')}`")
        yield Quiz("status", row, _("From type to status"), stem, why, pick)


def _about_status(row: Row, language: str) -> str:
    return _sentences(row.words("cause", language), row.words("action", language))


def _retries(tables: Tables, language: str) -> Iterator[Quiz]:
    """“It depends” is never offered: it could be defended for any status."""
    labels = {"yes": _("Yes"), "no": _("No")}
    habits = {"yes": _("The SDKs retry it by default."), "no": _("The SDKs don’t retry it.")}
    hopeless = tables.where("statuses", "retry-helps", "no")
    for row in tables.rows("statuses").values():
        why, retried = _about_status(row, language), row.value("sdk-retries")
        stem = _("By default, do the SDKs retry a **{status}**?").format(status=row.id)
        habit = _sentences(habits.get(retried, ""), why)
        yield Quiz(
            "sdk-retries", row, _("Does the SDK retry?"), stem, habit, _fixed(retried, labels)
        )
        if row.value("retry-helps") in labels:
            stem = _(
                "As a rule, does it help to resend the same request soon after a **{status}**?"
            )
            stem, pick = stem.format(status=row.id), _fixed(row.value("retry-helps"), labels)
        else:
            stem = _("For which status does a retry a minute later help in some cases only?")
            pick = _among(row, hopeless, lambda r: r.id, lambda r: _about_status(r, language))
        yield Quiz("retry-helps", row, _("Will a retry help?"), stem, why, pick)


def _exceptions(tables: Tables, language: str) -> Iterator[Quiz]:
    rows, statuses = tables.rows("exceptions"), tables.rows("statuses").values()
    names = [row.value("sdk-class") for row in statuses]
    names += [row.value("python") for row in rows.values()]
    for row in statuses:
        stem = _("Which exception class does the Python SDK map status **{status}** to?")
        # One status may have a second, narrower class, as a 429 has for the spend cap.
        listed = [other.value("python") for other in tables.where("exceptions", "status", row.id)]
        pick = _typed([row.value("sdk-class"), *listed], names, tables, language)
        why = _about_status(row, language)
        yield Quiz("exception", row, _("Exception class"), stem.format(status=row.id), why, pick)

    labels = {"yes": _("Yes"), "no": _("No")}
    for row in rows.values():
        stem = _("By default, does the Python SDK retry before it raises `{name}`?")
        stem, pick = stem.format(name=row.value("python")), _fixed(row.value("sdk-retries"), labels)
        yield Quiz(
            "retried", row, _("Does the SDK retry?"), stem, row.words("raised-when", language), pick
        )

    parents = {row.value("parent") for row in rows.values()}
    for row in (row for row in rows.values() if row.value("parent")):
        lineage = [row]
        while (parent := rows.get(lineage[-1].value("parent"))) and parent not in lineage:
            lineage.append(parent)
        stem = _("In Python, which of these classes also catches `{name}`?")
        pick = _among(
            rows[row.value("parent")],
            [other for other in rows.values() if other.id in parents and other not in lineage],
            lambda r: f"`{r.value('python')}`",
            lambda r: r.words("raised-when", language),
        )
        why = _("`{name}` is a subclass of `{parent}`.").format(
            name=row.value("python"), parent=rows[row.value("parent")].value("python")
        )
        stem = stem.format(name=row.value("python"))
        yield Quiz("parent", row, _("Exception class"), stem, why, pick)


def _stop_reasons(tables: Tables, language: str) -> Iterator[Quiz]:
    rows = tables.rows("stop-reasons")
    for row in rows.values():
        why = _sentences(row.words("meaning", language), row.words("handling", language))
        stem = _("Each of these moves handles one stop reason. Which is the one for `{id}`?")
        # Two stop reasons of one class may be handled alike, so neither is the other's distractor.
        rivals = [other for other in rows.values() if other.value("class") != row.value("class")]
        pick = _among(row, rivals, lambda r: r.words("in-short", language), _handles)
        yield Quiz(
            "handling", row, _("From stop reason to handling"), stem.format(id=row.id), why, pick
        )
        stem = (
            _("Which `stop_reason` has this meaning?") + f"\n\n> {row.words('meaning', language)}"
        )
        pick = _typed([row.id], rows, tables, language)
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
        # Two categories with one recovery call for the same move, however it is worded.
        rivals = [other for other in rows if other.value("recovery") != row.value("recovery")]
        pick = _among(row, rivals, lambda r: r.words("next-move", language), _handles)
        yield Quiz("move", row, _("From tool error to action"), stem.format(id=row.id), why, pick)
        stem = _("By convention, which category of tool error calls for this move?")
        stem += f"\n\n> {row.words('next-move', language)}"
        pick = _among(row, rivals, lambda r: f"`{r.id}`", lambda r: r.words("next-move", language))
        yield Quiz("category", row, _("From action to tool error"), stem, why, pick)


def _strings(tables: Tables, language: str) -> Iterator[Quiz]:
    title = _("Real string or near miss?")
    labels = {"real": _("Yes"), "near-miss": _("No")}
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


_MAKERS = (_statuses, _retries, _exceptions, _stop_reasons, _tool_errors, _strings, _misconceptions)
