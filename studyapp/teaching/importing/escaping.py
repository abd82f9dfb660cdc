"""Text that Markdown must not take for its own marks."""

import re

_SPECIAL = re.compile(r"[\\`*\[]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BLOCK_MARK = re.compile(r"^(?:[#>]|[-+](?=[- ]|$))")


def escaped(text: str) -> str:
    text = _ENTITY.sub("&amp;", _SPECIAL.sub(r"\\\g<0>", text))
    return _BLOCK_MARK.sub(r"\\\g<0>", text)
