"""Answers that can't be marked fairly against the new key are left as they were."""

import pytest

from studyapp.drills.feedback import feedback_on
from studyapp.teaching.bank.versions.comparison import Obstacle
from tests.answers import answer_at, day

from .edits import QUESTION, pick_statuses, plan, regrade, rekey_scenario, someone, stored, tick

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("course")]


REVIEW = """---
class: transient
---

# A loop

It never waits.

```python
for attempt in range(5):
    send()
    sleep(0)
```

## Cue

`send()`

## Explanation

Wait longer each time.

## Fixes

- [x] Back off
  > It lets capacity return.
- [ ] Give up
  > Too soon.
"""


def test_a_line_is_the_same_line_wherever_it_moves_but_not_if_its_code_changes(course):
    course.write("en/reviews/loop.md", REVIEW)
    answer = answer_at(someone("ada"), "loop", day(0), line="line-3")
    rekeyed = REVIEW.replace("`send()`", "`sleep(0)`")
    course.write("en/reviews/loop.md", rekeyed.replace("```python\n", "```python\nimport time\n"))
    assert [(one.gains, one.reworded) for one in plan().items] == [(1, True)]

    course.write("en/reviews/loop.md", rekeyed.replace("sleep(0)", "sleep(9)"))
    assert (regrade(), plan().left) == (0, {("loop", Obstacle.CHOICE_GONE): 1})
    assert stored(answer).verdict == "partly"


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        (lambda c: c.edit(QUESTION, "Status 500", "Status 503"), Obstacle.IN_DOUBT),
        (lambda c: c.edit(QUESTION, "Status 413", "Status 404"), Obstacle.IN_DOUBT),
        (lambda c: tick(c, 500), Obstacle.KEY_NOT_SHOWN),
        (lambda c: c.remove(QUESTION, "fr/questions/two-statuses.md"), Obstacle.ITEM_GONE),
    ],
)
def test_an_answer_that_cannot_be_marked_fairly_is_left_and_counted(course, change, obstacle):
    answer = pick_statuses(someone("ada"), 401, 500)
    change(course)
    assert plan().left == {("two-statuses", obstacle): 1}
    assert regrade() == 0
    assert (stored(answer).snapshot_id, stored(answer).verdict) == (answer.snapshot_id, "wrong")
    assert feedback_on(stored(answer), "en").exercise.title == "Two statuses"


def test_a_scenario_whose_new_recovery_was_never_shown_is_left(course):
    answer_at(someone("ada"), "night-audit", day(0))
    rekey_scenario(course, "conflict", "resolve-then-retry")
    assert (plan().items, plan().left) == ([], {("night-audit", Obstacle.KEY_NOT_SHOWN): 1})
