"""One school that grows from 500 learners to 5,000. Each part takes a copy when it is the size."""

from pathlib import Path

from django.core.management import call_command

from . import crowds, importing, large_cohort, measures, phone, school, triage
from .databases import Databases
from .server import serving


def run(folder: Path, databases: Databases, parts: list[str]) -> None:
    school.write_course()
    call_command("migrate", verbosity=0)
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    if "start" in parts:
        measures.start_up(databases)

    pupils = school.enrol(500)
    originals = pupils[: school.ORIGINALS]
    for pupil in originals:
        school.answer_for_real(pupil, school.ANSWERS_EACH)
    school.copy_answers(originals, pupils[school.ORIGINALS :])
    instructor, cohort = school.cohort_of(pupils)

    if {"ratios", "phone", "sign-ins", "uploads"} & set(parts):
        with serving(databases.copy()) as server:
            measures.warm_up(server, pupils)
            if "ratios" in parts:
                measures.dashboard(server, pupils, instructor, cohort)
                measures.ratios(server, databases, pupils)
            if "phone" in parts:
                phone.measure(server)
            if "sign-ins" in parts:
                crowds.sign_ins(server, pupils)
            if "uploads" in parts:
                crowds.stalled_uploads(server, pupils)
    if "triage" in parts:
        triage.measure(folder)
    if "import" in parts:
        importing.measure(folder)
    if "growth" in parts:
        small = databases.copy()
        with (
            serving(small) as few,
            serving(databases.copy(), school.larger_course(10, folder / "many")) as many,
        ):
            measures.growth("Ten times the items", few, many, pupils)
    if not {"growth", "load", "cohort"} & set(parts):
        return

    everyone = pupils + school.enrol_copies(originals, 500)
    if "load" in parts:
        submissions = [school.exam_submission(pupil) for pupil in everyone[500:]]
        with serving(databases.copy()) as server:
            crowds.school_day(server, everyone, submissions)
    if not {"growth", "cohort"} & set(parts):
        return

    everyone += school.enrol_copies(originals, 4000)
    if "growth" in parts:
        heavy = school.enrol(1)
        school.answer_for_real(heavy[0], 10 * school.ANSWERS_EACH)
        heavy += school.enrol_copies(heavy, 19)
        with serving(small) as few, serving(databases.copy()) as many:
            measures.growth("1,000,000 answers against 100,000", few, many, pupils)
            label = "The same, for a learner with 2,000 against one with 200"
            measures.growth(label, few, many, pupils, heavy)
    if "cohort" in parts:
        instructor, cohort = school.cohort_of(everyone)
        school.assign(cohort, 50)
        with serving(databases.copy()) as server:
            large_cohort.measure(server, instructor, cohort)
