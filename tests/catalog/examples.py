"""The example files of the authoring guide: one of every kind."""

import re
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"(?s)Write `(\S+)`:\n\n````markdown\n(.*?)````\n", GUIDE))
