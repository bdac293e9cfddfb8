import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_page_prints_what_it_shows(page, capsys):
    text = (ROOT / page).read_text(encoding="utf-8")
    (code,), (shown,) = (
        re.findall(f"```{kind}\n(.*?)```", text, re.S) for kind in ("python", "text")
    )
    exec(code, {})
    assert capsys.readouterr().out == shown
