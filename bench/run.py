from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from . import measures, school
from .server import serving
from .traffic import post, throughput


def run(folder: Path, parts: list[str]) -> None:
    shipped = settings.SHIPPED_CONTENT_DIR
    call_command("migrate", verbosity=0)
    pupils = school.enrol(500)
    originals = pupils[: school.ORIGINALS]
    for pupil in originals:
        school.answer_for_real(pupil, school.ANSWERS_EACH)
    school.copy_answers(originals, pupils[school.ORIGINALS :])
    instructor, cohort = school.cohort_of(pupils)
    small = school.save_database(folder / "small.sqlite3")

    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    if "start" in parts:
        measures.start_up(folder)
    if "ratios" in parts:
        database = school.save_database(folder / "ratios.sqlite3")
        with serving(database, shipped) as server:
            measures.dashboard(server, pupils, instructor, cohort)
            measures.ratios(server, database, pupils)
    if "growth" in parts:
        with (
            serving(
                school.save_database(folder / "a.sqlite3"), school.course_of(150, folder / "few")
            ) as few,
            serving(
                school.save_database(folder / "b.sqlite3"), school.course_of(1500, folder / "many")
            ) as many,
        ):
            measures.growth("1,500 items against 150", few, many, pupils)

    others = school.enrol(500)
    school.copy_answers(originals, others)
    if "load" in parts:
        _load(folder, pupils + others)
    if "growth" in parts:
        heavy = school.enrol(100)
        school.answer_for_real(heavy[0], 10 * school.ANSWERS_EACH)
        school.copy_answers(heavy[:1], heavy[1:])
        school.copy_answers(originals, school.enrol(3000))
        large = school.save_database(folder / "large.sqlite3")
        with serving(small, shipped) as few, serving(large, shipped) as many:
            measures.growth("1,000,000 answers against 100,000", few, many, pupils)
            measures.growth(
                "The same, for a learner with 2,000 against one with 200", few, many, pupils, heavy
            )


def _load(folder: Path, pupils: list[school.Pupil]) -> None:
    submissions = [school.exam_submission(pupil) for pupil in pupils[:500]]
    sign_ins = [
        post("/en/accounts/login/", {"username": pupil.name, "password": school.PASSWORD}, "", 302)
        for pupil in pupils[:200]
    ]
    with serving(
        school.save_database(folder / "load.sqlite3"), settings.SHIPPED_CONTENT_DIR
    ) as server:
        measures.steady_school(server, pupils)
        sizes = [server.worker_megabytes()]
        measures.burst("500 exams of 53 items submitted at once", server, submissions)
        measures.burst("200 sign-ins at once", server, sign_ins)
        for _ in range(3):
            sizes.append(server.worker_megabytes())
            throughput(server.port, measures.drill_pages(pupils, 3000), 5)
            throughput(server.port, measures.answers(pupils, 6000), 5)
        sizes.append(server.worker_megabytes())
    measured = " → ".join(f"{size:.0f}" for size in sizes) + " MB"
    measures.row(
        "Largest worker, through the run",
        measured,
        "≤ 150 MB, flat",
        max(sizes) <= 150 and sizes[-1] <= 1.05 * sizes[-3],
    )
