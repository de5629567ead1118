import doctest
from pathlib import Path


def test_the_manuals_examples_give_what_they_show():
    manual = Path(__file__).parents[2] / "docs/python.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)
