"""How each HTML element is written in the course's Markdown."""

import re
from typing import Any

from markdownify import MarkdownConverter

from .escaping import escaped


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        return escaped(re.sub(r"\s*\n\s*", " ", text))

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        address = el.get("href", "")
        is_external = re.fullmatch(r"https?://[^\s()<>]+", address)
        return f"[{text}]({address})" if is_external and text.strip() else text

    def convert_br(self, el: Any, text: str, parent_tags: Any) -> str:
        if "pre" in parent_tags:
            return "\n"
        return " " if "_inline" in parent_tags else "\n\n"

    def convert_hN(self, n: int, el: Any, text: str, parent_tags: Any) -> str:
        return f"\n\n**{text.strip()}**\n\n" if text.strip() else ""

    def convert_img(self, el: Any, text: str, parent_tags: Any) -> str:
        return escaped(el.get("alt", ""))

    def convert_sup(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"^{text}" if text.isdigit() else text  # 2 to the 10th must not become 210.

    def convert_sub(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"\\_{text}"


CONVERTER = _Converter(bullets="-", table_infer_header=True)
