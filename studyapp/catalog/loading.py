"""From files to a catalog, with every problem met on the way."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from studyapp.catalog import LANGUAGES
from studyapp.catalog.catalog import Catalog
from studyapp.catalog.files.document import ID_PATTERN, Document, decode, read_document
from studyapp.catalog.files.folder import Files, Folder, is_retired
from studyapp.catalog.files.translations import Pair, pair_up
from studyapp.catalog.images import Image, is_image, read_image
from studyapp.catalog.items import Item
from studyapp.catalog.kinds import KINDS
from studyapp.catalog.kinds.investigation import telling_differences
from studyapp.catalog.kinds.quizzes import quizzes
from studyapp.catalog.kinds.reading import read_item
from studyapp.catalog.lessons import read_lesson
from studyapp.catalog.markup.deadlinks import dead_links
from studyapp.catalog.problems import Problem, ProblemLog, in_reading_order, suggest
from studyapp.catalog.tables.reading import read_tables
from studyapp.catalog.visibility import split_images, split_items

FOLDERS = ("tables", "guide", *KINDS)
_TABLE_FOLDERS = [[language, "tables"] for language in LANGUAGES]
_NEEDED_BY_ITEMS = {"layers", "classes", "recoveries", "misconceptions"}


@dataclass(frozen=True, eq=False)
class Loaded:
    catalog: Catalog  # Less the broken items. Not fit to serve if there are `table_errors`.
    problems: tuple[Problem, ...]
    pairs: tuple[Pair, ...]
    files: Files
    table_errors: tuple[Problem, ...]


def load(root: Path) -> Loaded:
    return build(Folder(root).scan())


def build(files: Files) -> Loaded:
    """Pure, and quick on files that it has met before, so an unsaved edit can be tried out."""
    problems: list[Problem] = []
    samples = _samples(files, problems)
    documents = list(_documents(files, problems))
    pairs = _pairs(documents, problems)

    tables, found = read_tables(tuple(p for p in pairs if p.original.folder == "tables"))
    problems += found
    items: dict[str, Item] = {}
    lessons = []
    for pair in pairs:
        if pair.original.folder == "guide":
            lesson, lesson_problems = read_lesson(pair, tables)
            lessons += [lesson] if lesson else []
            problems += lesson_problems
        # Against a taxonomy that couldn't be read, every id in every item would look unknown.
        elif pair.original.folder in KINDS and tables.keys() >= _NEEDED_BY_ITEMS:
            item, found = read_item(pair, tables)
            items |= {item.id: item} if item else {}
            problems += found
    problems += _unknown_twins(pairs, files)
    problems += telling_differences(items.values())
    table_errors = in_reading_order(
        p for p in problems if p.is_error and p.path.split("/")[:2] in _TABLE_FOLDERS
    )
    if not table_errors:
        items |= {quiz.id: quiz for quiz in quizzes(tables) if quiz.id not in items}

    items, private_items = split_items(items)
    images, private_images = split_images(_images(files, problems), [*pairs, *_retired(files)])
    lessons.sort(key=lambda lesson: (lesson.order, lesson.id))
    by_id = {lesson.id: lesson.with_checks_among(items) for lesson in lessons}
    catalog = Catalog(tables, items, by_id, samples, images, private_items, private_images, files)
    problems += dead_links(documents, catalog)
    return Loaded(catalog, in_reading_order(problems), tuple(pairs), files, table_errors)


def _samples(files: Files, problems: list[Problem]) -> dict[str, str]:
    texts = {
        path: decode(data, ProblemLog(path, problems))
        for path, data in files.items()
        if path.startswith("samples/")
    }
    return {path: text for path, text in texts.items() if text is not None}


def _images(files: Files, problems: list[Problem]) -> dict[str, Image]:
    images = {}
    for path in filter(is_image, files):
        image, found = read_image(path, files[path])
        problems += found
        if image:
            images[path] = image
    return images


def _documents(files: Files, problems: list[Problem]) -> Iterator[Document]:
    for path, data in files.items():
        top, *folders, name = path.split("/")
        if top == "samples" or is_image(path) or is_retired(path):
            continue
        folder = "/".join(folders)
        report = ProblemLog(path, problems)
        if folder not in FOLDERS:
            report.warn(
                1, _("files in this folder are ignored. {hint}"), hint=suggest(folder, FOLDERS)
            )
        elif not ID_PATTERN.fullmatch(name[:-3].casefold()):
            # Often a file manager's copy, which must not stop a server from starting.
            report.warn(
                1, _("this file is ignored. Its name is its id: use a-z, 0-9, “-” and “_”.")
            )
        else:
            yield read_document(path, data)


def _retired(files: Files) -> list[Pair]:
    """Retiring a private item must not publish its images."""
    return _pairs([read_document(path, files[path]) for path in files if is_retired(path)], [])


def _pairs(documents: Iterable[Document], problems: list[Problem]) -> list[Pair]:
    groups = defaultdict(list)
    for document in documents:
        groups["items" if document.folder in KINDS else document.folder, document.id].append(
            document
        )
    pairs = []
    for group in groups.values():
        pair, found = pair_up(group)
        pairs += [pair] if pair else []
        problems += found
    return pairs


def _unknown_twins(pairs: Iterable[Pair], files: Files) -> list[Problem]:
    problems: list[Problem] = []
    originals = {p.original.id: p.original for p in pairs if p.original.folder in KINDS}
    retired = {Path(path).stem[1:].casefold() for path in files if "/_" in path}
    for id, document in originals.items():
        twin = document.front.get("twin")
        if document.readable and twin and twin.text not in retired:
            document.front.one_of(
                "twin", originals.keys() - {id}, ProblemLog(document.path, problems)
            )
    return problems
