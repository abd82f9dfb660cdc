"""An image sent from the editor, made fit for the content folder."""

import hashlib
import io

from django.utils.translation import gettext as _

from studyapp.catalog.images import LARGEST_IMAGE, read_image

LARGEST_UPLOAD = 10 * 1024 * 1024
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 1600
_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}


class ImageRefused(Exception):
    """The message is for the instructor."""


def prepare(name: str, data: bytes) -> tuple[str, bytes]:
    """The name and bytes to store. The file's own name might give an answer away."""
    if len(data) > LARGEST_UPLOAD:
        raise ImageRefused(too_large())
    suffix, data = _checked_svg(data) if name.lower().endswith(".svg") else _encoded_afresh(data)
    return hashlib.sha256(data).hexdigest()[:20] + suffix, data


def too_large() -> str:
    return _("The image is too large: the limits are 10 MB and 50 million pixels.")


def _checked_svg(data: bytes) -> tuple[str, bytes]:
    image, problems = read_image("en/images/upload.svg", data)
    if image is None:
        raise ImageRefused(_("The image is refused: {cause}").format(cause=problems[0].message))
    return ".svg", data


def _encoded_afresh(data: bytes) -> tuple[str, bytes]:
    """Upright, scaled down, and without the place and time that a camera records."""
    from PIL import Image, ImageOps  # Slow to import, and seldom needed.

    try:
        with Image.open(io.BytesIO(data), formats=list(_SUFFIXES)) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise ImageRefused(too_large())
            own_format = opened.format if opened.format in _SUFFIXES else "JPEG"
            image = ImageOps.exif_transpose(opened)
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise ImageRefused(too_large()) from None
    except (OSError, ValueError, SyntaxError):
        message = _("This file can’t be read as an image. Save it as PNG, JPEG, WebP or SVG.")
        raise ImageRefused(message) from None
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.info.clear()
    for format, quality in ((own_format, 85), ("WEBP", 80), ("WEBP", 40)):
        image.save(stream := io.BytesIO(), format, quality=quality)
        if stream.tell() <= LARGEST_IMAGE:
            return _SUFFIXES[format], stream.getvalue()
    raise ImageRefused(_("The image is still larger than 1 MB once compressed. Crop it."))
