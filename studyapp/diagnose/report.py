"""All that there is to say of an input, be it one failure, a log or a request."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from django.utils.translation import gettext as _

from studyapp.catalog.tables.rows import Tables

from .finding import DEFAULT, Finding, diagnose, finding_for
from .logs.entries import lines_of
from .logs.triage import EntryGroup, Triage, triage
from .masking import MASK
from .particulars import Particulars, particulars_of
from .paste import BROWSER_MEGABYTES, MEGABYTE, READ_WHOLE, PasteRefused, accept
from .request_check.body import MESSAGES, Body, find_body
from .request_check.check import RequestFault, is_for_messages_api, request_faults

MANY = 10  # Failing entries. Fewer may all be the story of one failure.
FIRM = 5  # The weakest rank at which an entry counts as a failure of its own in a short paste.
_JSON_LINES = re.compile(r"^\{.*\}\n\{", re.MULTILINE)


@dataclass(frozen=True)
class PastedFailure:
    text: str  # Masked. In a log, the first entry of its kind.
    finding: Finding  # Its spans are offsets in `text`.
    count: int = 1
    first_line: int = 1
    last_line: int = 1
    group: EntryGroup | None = None

    @cached_property
    def particulars(self) -> Particulars:
        return particulars_of(self.text, self.finding)


@dataclass(frozen=True)
class PasteReport:
    main: PastedFailure  # The largest, or a verdict that there is none to name.
    paste: str = ""  # Masked, and empty if it is too long to show again.
    log: Triage | None = None
    others: Sequence[PastedFailure] = ()
    request: str = ""  # checked, unreadable or foreign, if the input holds a request.
    request_faults: Sequence[RequestFault] = ()
    request_is_python: bool = False

    @property
    def failures(self) -> list[PastedFailure]:
        finding = self.main.finding
        return [self.main, *self.others] if finding.failure_class or finding.candidates else []

    @property
    def key_masked(self) -> bool:
        return any(MASK in text for text in (self.paste, *(f.text for f in self.failures)))


def examine(chunks: Iterable[str], tables: Tables) -> PasteReport:
    chunks = iter(chunks)
    head = ""
    for chunk in chunks:
        head += chunk
        if len(head) > READ_WHOLE:
            break
    if len(head) <= READ_WHOLE:
        if not head.strip():
            raise PasteRefused(_("There is nothing to read. Paste an error, a log or a reply."))
        return _short(head, tables)
    if head.lstrip().startswith(("{", "curl")) and MESSAGES.search(head):
        head, is_whole = _read_on(head, chunks)
        body = find_body(head) if is_whole else None
        if body and body.fields and len(head) - (body.span[1] - body.span[0]) <= READ_WHOLE:
            return _request(head, body, tables)
    return _log(triage(lines_of(chain([head], chunks)), tables), tables)


def _read_on(head: str, chunks: Iterator[str]) -> tuple[str, bool]:
    """More of a text, for as long as it may be one request, and whether that is all of it."""
    while len(head) <= BROWSER_MEGABYTES * MEGABYTE and not _JSON_LINES.search(head[:MEGABYTE]):
        if not (chunk := next(chunks, "")):
            return head, True
        head += chunk
    return head, False


def _short(text: str, tables: Tables) -> PasteReport:
    paste, body = accept(text), find_body(text)
    log = triage(text.split("\n"), tables)
    is_long_log = sum(group.count for group in log.groups) >= MANY and bool(log.start)
    if body and body.fields and not is_long_log:
        return replace(_request(text, body, tables), paste=paste)
    whole = diagnose(paste, tables)
    if _is_log(log, whole):
        return replace(_log(log, tables, whole), paste=paste)
    lines = [paste.count("\n", 0, start) + 1 for start, _end in whole.spans] or [1]
    main = PastedFailure(paste, whole, first_line=lines[0], last_line=lines[-1])
    return PasteReport(main, paste, request="unreadable" if body else "")


def _is_log(log: Triage, whole: Finding) -> bool:
    """Whether the entries are separate failures, and not the layers or consequences of one."""
    firm = [g for g in log.groups if g.finding.failure_class and g.finding.rank <= FIRM]
    if whole.verdict == "other-service" and not any(g.finding.names_service for g in firm):
        return False
    if sum(group.count for group in log.groups) >= MANY:
        # Many bare statuses may be the retries of the one failure that is spelled out.
        largest = max(log.groups, key=lambda group: group.count).finding
        explained = whole.failure_class and whole.failure_class.id in largest.open_classes
        return len(firm) > 1 or not explained or whole.rank == DEFAULT
    if len(firm) == 1:
        # A traceback or a dump often gives one error twice.
        [only] = firm
        fewest = 2 if only.first_time != only.last_time else 3
        has_same_cause = whole.cause is not None and only.finding.cause is whole.cause
        return only.count >= fewest and has_same_cause
    # A bare status is often an outer layer's account of the failure beside it.
    named = [group for group in firm if group.finding.cause]
    return len(named) > 1 and (
        len(named) > 2
        or whole.verdict == "unsure"
        or any(group.count > 1 for group in named)
        or all(group.first_time for group in named)
    )


def _log(log: Triage, tables: Tables, whole: Finding | None = None) -> PasteReport:
    def weight(group: EntryGroup) -> tuple[int, bool, int]:
        agrees = whole is not None and group.finding.recovery is whole.recovery
        return -group.count, not agrees, group.finding.rank

    failures = []
    for group in sorted(log.groups, key=weight):
        text = accept(group.example.text)
        finding = diagnose(text, tables)
        first = group.example.first_line
        failures.append(PastedFailure(text, finding, group.count, first, group.last_line, group))
    main, *others = failures or [PastedFailure("", Finding("unsure"))]
    return PasteReport(main, log=log, others=others)


def _request(text: str, body: Body, tables: Tables) -> PasteReport:
    """What the request says to the model is no evidence: only the text around it is."""
    (start, end), fields = body.span, body.fields or {}
    is_checked = "known-errors" in tables and is_for_messages_api(fields, text)
    faults = request_faults(fields, text, tables) if is_checked else []
    model = str(fields.get("model", ""))[:100]
    around = accept(f'{text[:start]}{{"model": "{model}", …}}{text[end:]}')
    finding = diagnose(around, tables)
    if faults and not (finding.failure_class and finding.cause):
        finding = finding_for(faults[0].cause, tables)
    elif not finding.matches and len(text) <= READ_WHOLE:
        # The API takes a tool's failed or empty result, but it may be why someone is asking.
        inside = diagnose(accept(text), tables)
        if inside.layer and inside.layer.id == "tool":
            around, finding = accept(text), inside
    main = PastedFailure(around, finding, last_line=text.rstrip().count("\n") + 1)
    request = "checked" if is_checked else "foreign"
    return PasteReport(
        main, request=request, request_faults=faults, request_is_python=body.is_python
    )
