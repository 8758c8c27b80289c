import doctest
import importlib.metadata
import inspect
import re

import flank


def test_the_examples_run(checkout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = str(checkout / "docs/python.md")
    result = doctest.testfile(page, module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (result.failed, result.attempted > 25) == (0, True)
    assert doctest.testmod(flank).failed == 0


def test_everything_public_has_a_docstring():
    items = [getattr(flank, name) for name in flank.__all__ if name != "PASS"]
    for kind in (flank.Position, flank.Game, flank.Note, flank.Book, flank.Engine):
        items += [getattr(kind, name) for name in vars(kind) if not name.startswith("_")]
    assert [item for item in items if not inspect.getdoc(item)] == []


def test_the_page_for_pypi_runs_and_has_no_relative_link(checkout):
    page = checkout / "bindings/python/README.md"
    assert importlib.metadata.metadata("flank-othello").get_payload().strip() == page.read_text().strip()
    assert re.findall(r"\]\((?!https://)", page.read_text()) == []
    assert doctest.testfile(str(page), module_relative=False).failed == 0
