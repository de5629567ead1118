import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["reference/python.md", "guides/agents.md"])
def test_the_manuals_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = Path(__file__).parents[2] / "docs" / page
    failed, tried = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)
