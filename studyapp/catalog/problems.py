"""What is wrong with the content, where, and how to fix it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MOST_IDS_LISTED = 8


@dataclass(frozen=True)
class Problem:
    path: str
    line: int
    severity: Literal["error", "warning"]
    # Lazy, because one catalog serves readers of both languages.
    message: "StrOrPromise"

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.message}"


@dataclass
class Report:
    """Collects the problems of one file."""

    path: str
    problems: list[Problem] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(problem.is_error for problem in self.problems)

    def error(self, line: int, message: "StrOrPromise", /, **values: object) -> None:
        self.problems.append(Problem(self.path, line, "error", format_lazy(message, **values)))

    def warn(self, line: int, message: "StrOrPromise", /, **values: object) -> None:
        self.problems.append(Problem(self.path, line, "warning", format_lazy(message, **values)))

    def known(self, line: int, value: str, ids: Iterable[str], where: str) -> bool:
        """Whether `value` is one of `ids`. If not, report it with the nearest one."""
        if value in ids:
            return True
        self.error(
            line,
            _("unknown id “{value}” for {where}. {hint}"),
            value=value,
            where=where,
            hint=suggest(value, ids),
        )
        return False


def suggest(value: str, ids: Iterable[str]) -> "StrOrPromise":
    """A sentence that offers the nearest of `ids`, or all of them if they are few."""
    ids = list(ids)
    few = len(ids) <= MOST_IDS_LISTED
    if nearest := difflib.get_close_matches(value[:100], ids, n=1, cutoff=0.6 if few else 0):
        return format_lazy(_("Did you mean “{id}”?"), id=nearest[0])
    return format_lazy(_("Use one of: {ids}."), ids=", ".join(ids)) if ids else ""
