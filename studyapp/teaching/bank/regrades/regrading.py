"""Marking stored answers again: first a plan, which writes nothing, then its application."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.db import transaction
from django.db.models import Count, TextField
from django.db.models.functions import Cast

from studyapp.accounts.locks import lock_learners
from studyapp.catalog.catalog import Catalog
from studyapp.catalog.items import Item
from studyapp.drills.models import Answer, AnswerSource, Verdict
from studyapp.drills.recording import answers_regraded
from studyapp.drills.serving import store_snapshots
from studyapp.grading.verdict import Choices, GradeResult, grade
from studyapp.progress import profiles
from studyapp.teaching.bank.models import Correction
from studyapp.teaching.bank.versions.comparison import Comparison, Obstacle, compare

ANSWERS_A_TRANSACTION = 250
_WORST_FIRST = (Verdict.WRONG, Verdict.PARTLY, Verdict.RIGHT)


@dataclass(frozen=True, order=True)
class Change:
    answer: int
    learner: int = field(repr=False)
    snapshot: str
    before: Verdict
    after: Verdict

    @property
    def gain(self) -> int:
        return _WORST_FIRST.index(self.after) - _WORST_FIRST.index(self.before)


@dataclass
class ItemPlan:
    item: Item
    comparisons: dict[str, Comparison] = field(default_factory=dict)  # By old snapshot.
    changes: list[Change] = field(default_factory=list)

    @cached_property
    def token(self) -> str:
        """Differs if anything that applying this plan would write differs."""
        targets = sorted((old, new.snapshot.digest) for old, new in self.comparisons.items())
        return hashlib.sha256(repr((targets, self.changes)).encode()).hexdigest()

    @property
    def reworded(self) -> bool:
        return any(comparison.reworded for comparison in self.comparisons.values())

    @property
    def gains(self) -> int:
        return sum(change.gain > 0 for change in self.changes)

    @property
    def losses(self) -> int:
        return sum(change.gain < 0 for change in self.changes)

    @property
    def unmoved(self) -> int:
        """Their verdict stays, but their marks, misconceptions or feedback change."""
        return sum(change.gain == 0 for change in self.changes)


@dataclass(frozen=True)
class RegradePlan:
    items: list[ItemPlan]
    left: Counter[tuple[str, Obstacle]]  # Answers left as they were, by item and reason.
    in_doubt: list[Item]  # Those with an option on which an instructor has yet to rule.


def plan(catalog: Catalog) -> RegradePlan:
    left: Counter[tuple[str, Obstacle]] = Counter()
    outdated: dict[str, Comparison] = {}
    # A pasted failure is not an item: it has no key to correct.
    answers = Answer.with_withheld.exclude(source=AnswerSource.PASTE)
    for id, digest, count in answers.values_list("item", "snapshot").annotate(Count("pk")):
        if id not in catalog.items:
            left[id, Obstacle.ITEM_GONE] += count
            continue
        comparison = compare(catalog, catalog.items[id], digest)
        if comparison.is_current:
            continue
        if comparison.rewritten:
            left[id, Obstacle.REWRITTEN] += count
        else:
            outdated[digest] = comparison

    plans: dict[str, ItemPlan] = {}
    outcomes: dict[tuple[str, str], Obstacle | Verdict | None] = {}
    rows = answers.filter(snapshot__in=outdated).order_by("pk")
    for pk, learner, id, digest, choices, verdict in rows.values_list(
        "pk", "learner", "item", "snapshot", Cast("choices", TextField()), "verdict"
    ).iterator():
        if (digest, choices) not in outcomes:
            outcomes[digest, choices] = _outcome(outdated[digest], json.loads(choices))
        if isinstance(outcome := outcomes[digest, choices], Obstacle):
            left[id, outcome] += 1
        elif outcome:
            one = plans.setdefault(id, ItemPlan(catalog.items[id]))
            one.comparisons[digest] = outdated[digest]
            one.changes.append(Change(pk, learner, digest, Verdict(verdict), outcome))
    in_doubt = {comparison.old.id for comparison in outdated.values() if comparison.doubts}
    return RegradePlan(
        [plans[id] for id in sorted(plans)], left, [catalog.items[id] for id in sorted(in_doubt)]
    )


def _outcome(comparison: Comparison, choices: Choices) -> Obstacle | Verdict | None:
    """Why these choices can't be regraded, or their new verdict, or None if nothing changes."""
    if obstacle := comparison.obstacle(choices):
        return obstacle
    before, after = grade(comparison.old, choices), grade(comparison.new, choices)
    # An answer that is wrong under both keys changes too: its feedback names the right one.
    if comparison.key_changed or _marks(before) != _marks(after):
        return Verdict(after.verdict)
    return None


def _marks(result: GradeResult) -> object:
    marks = [(m.right, m.follows_diagnosis, [b.id for b in m.misconceptions]) for m in result.marks]
    return marks, result.unsupported, [misconception.id for misconception in result.misconceptions]


def apply(
    plans: Iterable[ItemPlan], now: datetime, seconds: float = profiles.SECONDS_TO_CATCH_UP
) -> int:
    """Returns how many answers it regraded. It may be interrupted, or run twice, at any point.

    It then spends `seconds` on rebuilding profiles. The others are rebuilt when next needed.
    """
    regraded: list[int] = []
    for one in plans:
        store_snapshots(*(comparison.snapshot for comparison in one.comparisons.values()))
        for batch in _batches(one.changes):
            regraded += _rewrite(
                one.item.id, batch, one.comparisons[batch[0].snapshot].snapshot.digest, now
            )
    profiles.catch_up(set(regraded), seconds)
    return len(regraded)


def _batches(changes: Iterable[Change]) -> Iterator[Sequence[Change]]:
    """Changes that one UPDATE can make, few enough that other writers don't wait."""
    alike = defaultdict(list)
    for change in changes:
        alike[change.snapshot, change.after].append(change)
    for group in alike.values():
        for start in range(0, len(group), ANSWERS_A_TRANSACTION):
            yield group[start : start + ANSWERS_A_TRANSACTION]


@transaction.atomic
def _rewrite(item: str, batch: Sequence[Change], new_snapshot: str, now: datetime) -> list[int]:
    """Returns the learner of each answer that was still to be regraded."""
    old_snapshot = batch[0].snapshot
    answers = Answer.with_withheld.filter(pk__in=[c.answer for c in batch], snapshot=old_snapshot)
    # Their owners are read again: a guest may have been merged into an account since the plan.
    answers = answers.filter(
        learner__in=lock_learners(set(answers.values_list("learner", flat=True)))
    )
    rows = answers.order_by("pk").values_list("pk", "learner", "verdict")
    corrections = Correction.objects.bulk_create(
        Correction(
            answer_id=pk,
            learner_id=learner,
            old_snapshot_id=old_snapshot,
            old_verdict=verdict,
            made_at=now,
        )
        for pk, learner, verdict in rows
    )
    answers.update(snapshot=new_snapshot, verdict=batch[0].after, regraded=True)
    learners = [correction.learner_id for correction in corrections]
    # In the same transaction, so that no profile passes for current, even after a crash.
    profiles.mark_stale(learners)
    answers_regraded.send(Answer, item=item, learners=learners)
    return learners
