import csv
import io

import pytest

from studyapp.teaching.cohorts import completion, spreadsheet
from tests.answers import add_copies, answer_at, day


def download(teacher, cohort, language="en", separator=","):
    response = teacher.get(f"/{language}/teach/cohorts/{cohort.pk}/results.csv")
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=separator))


@pytest.mark.parametrize(
    ("language", "separator", "first_column", "result"),
    [
        ("en", ",", "Learner", ["Done late", "2027-03-03 10:00", "2", "3", "66.7"]),
        ("fr", ";", "Apprenant", ["Rendu en retard", "03/03/2027 10:00", "2", "3", "66,7"]),
    ],
)
def test_separator_decimals_and_dates_follow_the_language(
    teacher, cohort, enrol, assign, course, language, separator, first_column, result
):
    add_copies(course, "second")
    assign(
        "night-audit", "second", "two-statuses", title='A, "b"; c', set_at=day(-1), due_at=day(1)
    )
    zoe, _ = enrol("Zoé"), enrol("idle")
    answer_at(zoe, "night-audit", day(0), **{"class": "transient"})
    answer_at(zoe, "second", day(1))
    answer_at(zoe, "two-statuses", day(2))

    header, idle, row = download(teacher, cohort, language, separator)
    assert header[0] == first_column
    assert header[5].startswith('A, "b"; c')
    assert "Europe/Paris" in header[5]
    assert row[:3] == ["Zoé", "3", result[-1]]
    assert row[4:] == result
    assert idle[:4] + idle[5:] == ["idle", "0", *[""] * 6]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM", "\t=1", "＝1"])
def test_text_that_looks_like_a_formula_stays_text(teacher, cohort, enrol, assign, formula):
    assign("night-audit", title=formula)
    name = enrol(formula).username
    header, row = download(teacher, cohort)
    assert row[0] == f"'{name}"
    assert header[4].startswith(f"'{formula}")


def test_the_files_name_is_safe_in_a_header(teacher, instructor):
    cohort = instructor.cohorts.create(name='Été "27"\r\n/..')
    response = teacher.get(f"{cohort.get_absolute_url()}results.csv")
    assert response["Content-Disposition"].startswith('attachment; filename="ete-27-2')


def test_learners_are_read_a_few_at_a_time(teacher, cohort, enrol, assign, monkeypatch):
    assign("night-audit", set_at=day(-1), due_at=day(1))
    for name in "abcde":
        answer_at(enrol(name), "night-audit", day(0), **({"layer": "tool"} if name == "d" else {}))
    batches, standings = [], spreadsheet.standings

    def noted(catalog, assignments, learners, *arguments, **options):
        batches.append(len(learners))
        return standings(catalog, assignments, learners, *arguments, **options)

    monkeypatch.setattr(completion, "LEARNERS_AT_ONCE", 2)
    monkeypatch.setattr(spreadsheet, "standings", noted)
    _header, *rows = download(teacher, cohort)
    assert [row[0] + row[6] for row in rows] == ["a1", "b1", "c1", "d0", "e1"]
    assert batches == [2, 2, 1]
