"""The lab's table: its columns, and the small language of its Script and Checks cells.

docs/rules.md says what each word means, and `studyapp.lab` implements them.
"""

from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from studyapp.catalog.problems import ProblemLog
from studyapp.catalog.tables.rows import Row, Tables
from studyapp.catalog.tables.schema import Column, ColumnType

MAX_REQUESTS = 40  # To one challenge of one run.

COLUMNS = (
    Column("Name", "Nom"),
    Column("Situation", "Situation"),
    Column("To pass", "Pour réussir"),
    Column("Class", "Classe", ColumnType.ROW, ("classes",)),
    Column("Lesson", "Leçon", ColumnType.CODE, optional=True),
    Column("Script", "Script", ColumnType.CODE),
    Column("Checks", "Contrôles", ColumnType.CODE),
)


class Reply(StrEnum):
    ANSWER = "answer"
    JSON_ANSWER = "json-answer"
    BAD_REQUEST = "400"
    BAD_KEY = "401"
    RATE_LIMIT = "429"
    SPEND_CAP = "spend-cap"
    SERVER_ERROR = "500"
    TIMEOUT = "504"
    OVERLOAD = "529"
    STREAM_ERROR = "stream-error"
    CUT_STREAM = "cut-stream"
    CUT_JSON = "cut-json"
    CUT_TOOL_CALL = "cut-tool-call"
    FULL_WINDOW = "full-window"
    PAUSE = "pause"
    REFUSAL = "refusal"
    TOOL_CALL = "tool-call"
    UNKNOWN_STOP = "unknown-stop"


class Condition(StrEnum):
    WAITED = "waited"
    STREAMED = "streamed"
    CHANGED = "changed"
    OTHER_MODEL = "other-model"
    OTHER_PROMPT = "other-prompt"
    MORE_TOKENS = "more-tokens"
    SHORTER = "shorter"
    CONTINUED = "continued"
    TOOL_RESULT = "tool-result"


class Rule(StrEnum):
    AT_MOST = "at-most"
    STOPS = "stops"
    NO_RESEND = "no-resend"
    WAITS_AS_ASKED = "waits-as-asked"
    RETRIES = "retries"
    GROWING_WAITS = "growing-waits"
    NO_STACKED_RETRIES = "no-stacked-retries"
    NO_HIGHER_CAP = "no-higher-cap"
    DROPS_CUT_REPLY = "drops-cut-reply"
    SKIPS_CUT_TOOL = "skips-cut-tool"
    CONTINUES_PAUSE = "continues-pause"
    ANSWERS_TOOL = "answers-tool"
    FLAGS_TOOL_ERROR = "flags-tool-error"
    REACHES_ANSWER = "reaches-answer"
    ANSWERS_OR_RAISES = "answers-or-raises"
    NO_SILENT_FAILURE = "no-silent-failure"


@dataclass(frozen=True)
class ScriptStep:
    reply: Reply
    until: tuple[Condition, ...]  # Any one of them ends the step. With none, it is played once.


@dataclass(frozen=True)
class Check:
    rule: Rule
    limit: int  # For `at-most`.
    misconception: str


@dataclass(frozen=True)
class Challenge:
    row: Row
    script: tuple[ScriptStep, ...]
    checks: tuple[Check, ...]

    @property
    def id(self) -> str:
        return self.row.id


def check(row: Row, tables: Tables, report: ProblemLog) -> None:
    _read(row, tables, report)


def challenges_in(tables: Tables) -> dict[str, Challenge]:
    """For tables that are being served, and so have passed `check`."""
    return {id: _read(row, tables, ProblemLog("")) for id, row in tables.rows("challenges").items()}


def _read(row: Row, tables: Tables, report: ProblemLog) -> Challenge:
    steps = [_step(text, row.line, report) for text in _entries(row, "script", report)]
    checks = [_check(text, row.line, tables, report) for text in _entries(row, "checks", report)]
    if steps and steps[-1] and steps[-1].until:
        report.error(row.line, _("the script ends with “until”. Add the reply that comes next."))
    return Challenge(row, tuple(filter(None, steps)), tuple(filter(None, checks)))


def _entries(row: Row, key: str, report: ProblemLog) -> list[str]:
    entries = [" ".join(text.split()) for text in row.value(key).lower().split(",")]
    if row.value(key) and not any(entries):
        report.error(row.line, _("fill the “{name}” cell of this row."), name=key.title())
    return list(filter(None, entries))


def _step(text: str, line: int, report: ProblemLog) -> ScriptStep | None:
    reply, _until, rest = text.partition(" until ")
    conditions = rest.split(" or ") if rest else []
    known = [report.known(line, word, list(Condition), "until") for word in conditions]
    if report.known(line, reply, list(Reply), "Script") and all(known):
        return ScriptStep(Reply(reply), tuple(map(Condition, conditions)))
    return None


def _check(text: str, line: int, tables: Tables, report: ProblemLog) -> Check | None:
    call, _colon, misconception = (part.strip() for part in text.partition(":"))
    rule, _space, number = call.partition(" ")
    if misconception and "misconceptions" in tables:
        report.known(line, misconception, tables.rows("misconceptions"), "Checks")
    if not report.known(line, rule if rule == Rule.AT_MOST else call, list(Rule), "Checks"):
        return None
    if rule == Rule.AT_MOST and number not in map(str, range(1, MAX_REQUESTS)):
        report.error(line, _("“at-most” takes a number from 1 to {most}."), most=MAX_REQUESTS - 1)
        return None
    return Check(Rule(rule), int(number or 0), misconception)
