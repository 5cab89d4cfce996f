import shutil

import pytest

from pipeline import grid, results
from pipeline.results import Run
from tests.support import ROOT


@pytest.fixture
def copy(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "grid.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_rerun_replaces_its_row_and_the_table_has_mean_and_spread(copy):
    for seed, f1 in [(1, 0.5), (2, 0.62), (1, 0.6)]:
        run = Run("clgp", "weibo", "full", seed, "")
        results.add({**run._asdict(), "dev_f1": 0.7, "test_f1": f1, "commit": "1e10"})
    results.write_tables([run, run._replace(system="can")])
    page = results.PAGE.read_text("utf-8")
    assert "| `clgp` | 1, 2 | 70.00 ± 0.00 | 61.00 ± 1.41 | 64.29 |" in page
    assert "| `can` |  |  | not run | 59.31 |" in page


def test_the_published_table_is_that_of_the_committed_rows(copy):
    results.RESULTS.parent.mkdir()
    shutil.copy(ROOT / results.RESULTS, results.RESULTS)
    grid.table()
    assert results.PAGE.read_bytes() == (ROOT / results.PAGE).read_bytes()
