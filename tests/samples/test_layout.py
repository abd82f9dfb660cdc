import pytest

from tests.samples.sources import FOLDER

SAMPLES = sorted([*FOLDER.glob("python/*.py"), *FOLDER.glob("typescript/*.ts")])


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_sample_fits_on_a_page(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    assert len(lines) <= 70
    assert max(map(len, lines)) <= 80
