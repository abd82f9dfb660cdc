"""The images under <language>/images/, which lessons and items may show."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from xml.etree import ElementTree

from django.utils.translation import gettext_lazy as _

from studyapp.catalog import LANGUAGES
from studyapp.catalog.problems import Problem, ProblemLog

LARGEST_IMAGE = 1024 * 1024
SVG = "image/svg+xml"
MEDIA_TYPES = {
    ".svg": SVG,
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}
IMAGE_ADDRESS = re.compile(rf"/({'|'.join(LANGUAGES)})/images/[\w-][\w.-]*")
_SVG_TAG = '<svg xmlns="http://www.w3.org/2000/svg">'
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"(?s)RIFF....WEBP",
}


@dataclass(frozen=True)
class Image:
    data: bytes
    media_type: str
    digest: str
    private_to: frozenset[str] = frozenset()  # The private items that alone show it.


def is_image(path: str) -> bool:
    """Whether `path`, from the content folder, is where an image would lie."""
    match path.split("/"):
        case [language, "images", name] if language in LANGUAGES:
            return PurePosixPath(name).suffix.lower() in MEDIA_TYPES
    return False


@lru_cache(maxsize=256)
def read_image(path: str, data: bytes | OSError) -> tuple[Image | None, tuple[Problem, ...]]:
    report = ProblemLog(path)
    suffix = PurePosixPath(path).suffix.lower()
    media_type = MEDIA_TYPES[suffix]
    if isinstance(data, OSError):
        report.error(1, _("the file can’t be read: {cause}."), cause=data.strerror)
    elif not IMAGE_ADDRESS.fullmatch(f"/{path}"):
        report.warn(1, _("this image is ignored. Name it with letters, digits, “-” and “_”."))
    elif len(data) > LARGEST_IMAGE:
        report.error(1, _("the image is larger than 1 MB. Scale it down, or save it as WebP."))
    elif _is_svg(data, report) if media_type == SVG else re.match(_SIGNATURES[media_type], data):
        image = Image(data, media_type, hashlib.sha256(data).hexdigest()[:16])
        return image, tuple(report.problems)
    elif not report.failed:
        report.error(
            1, _("this is not a {suffix} image. Export it again in that format."), suffix=suffix
        )
    return None, tuple(report.problems)


def _is_svg(data: bytes, report: ProblemLog) -> bool:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        line = error.position[0] if isinstance(error, ElementTree.ParseError) else 1
        report.error(line, _("the SVG is not well-formed XML ({cause})."), cause=str(error))
        return False
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        report.error(1, _("start the image with {tag}."), tag=_SVG_TAG)
        return False
    if root.find(".//{*}script") is not None:
        report.warn(1, _("a script in an image never runs. Remove it."))
    if "viewBox" not in root.attrib:
        report.warn(1, _("give the SVG a viewBox, so that it shrinks to fit a phone."))
    if b"prefers-color-scheme" not in data:
        report.warn(1, _("give the SVG colours for dark mode, under “prefers-color-scheme: dark”."))
    return True
