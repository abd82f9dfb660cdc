"""Between a file's bytes and the text in a browser, which has no BOM and one kind of line end."""

import difflib
import hashlib
import re
from codecs import BOM_UTF8
from typing import NamedTuple

_LINE_END = re.compile(r"(\r*\n|\r)")


class DiffLine(NamedTuple):
    sign: str  # +, -, a space, or @ for the head of a hunk.
    text: str


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def as_text(data: bytes | memoryview | None) -> str:
    return _LINE_END.sub("\n", bytes(data or b"").decode("utf-8-sig", "replace"))


def as_bytes(text: str, old: bytes | None) -> bytes:
    """`text` as a file, where each line that `old` already had keeps its own line end."""
    old = old or b""
    pieces = _LINE_END.split(old.decode("utf-8-sig", "replace"))
    old_lines, old_ends = pieces[::2], pieces[1::2]
    usual = max(sorted(set(old_ends)), key=old_ends.count, default="\n")
    lines = text.split("\n")
    ends = [usual] * len(lines)
    for _tag, i, i_end, j, j_end in difflib.SequenceMatcher(None, old_lines, lines).get_opcodes():
        kept = old_ends[i:i_end][: j_end - j]
        ends[j : j + len(kept)] = kept
    ends[-1] = ""
    bom = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
    return bom + "".join(line + end for line, end in zip(lines, ends, strict=True)).encode()


def difference(before: str, after: str) -> list[DiffLine]:
    lines = list(difflib.unified_diff(before.split("\n"), after.split("\n"), lineterm="", n=2))
    return [DiffLine(line[0], line) for line in lines[2:]]
