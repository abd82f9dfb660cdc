"""The Python samples as modules. An import would leave __pycache__ among the content."""

from pathlib import Path
from types import ModuleType

FOLDER = Path(__file__).parents[2] / "content" / "samples"


def load_sample(name):
    path = FOLDER / "python" / f"{name}.py"
    module = ModuleType(name)
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), vars(module))
    return module


loop = load_sample("loop")
retry = load_sample("retry")
stream = load_sample("stream")
tool_error = load_sample("tool_error")
