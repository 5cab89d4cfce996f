import shutil

import pytest
import yaml

from hanner.errors import HannerError
from pipeline import claims, grid, paths, results, tradeoff
from pipeline.results import Run
from tests.support import ROOT, corpus, write_corpus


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


def test_a_run_on_all_of_train_has_no_dev_score(copy):
    run = Run("clgp", "msra", "full", 1, "whole_train=true")
    results.add({**run._asdict(), "test_f1": 0.9, "test_short_f1": 0.92})
    results.write_tables([run])
    page = results.PAGE.read_text("utf-8")
    assert "| 1 |  | 90.00 (under 250 characters: 92.00) | 95.17 |" in page


def test_distilled_rows_have_a_table_of_their_own(copy):
    run = Run("clgp", "weibo", "full", 1, "")
    results.write_tables([run, run._replace(system="clgp-distilled"), run._replace(system="can")])
    *_, plain, taught = results.PAGE.read_text("utf-8").split("## ")
    assert "`can`" in plain
    assert "distilled" not in plain
    assert taught.startswith("weibo, with a teacher")


def test_the_plot_takes_the_mean_of_a_presets_plain_runs(copy, model, tmp_path):
    given = yaml.safe_load((ROOT / "params.yaml").read_bytes()) | {"dataset": "weibo"}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(given))
    paths.CORPUS.mkdir(parents=True)
    write_corpus(paths.split("test"), corpus(10))
    for seed, overrides, f1 in [(1, "", 0.5), (2, "", 0.6), (1, "train.lr=1", 0.1)]:
        run = Run("clgp", "weibo", given["resources"], seed, overrides)
        results.add({**run._asdict(), "test_f1": f1})
    with pytest.raises(HannerError, match="no run of model on weibo"):
        tradeoff.tradeoff([model])
    tradeoff.tradeoff([shutil.copytree(model, tmp_path / "clgp")])
    assert tradeoff.TABLE.read_text().splitlines()[1].startswith("clgp,0.55,")
    assert tradeoff.PLOT.read_bytes().startswith(b"\x89PNG")


def test_runs_with_different_resources_are_never_averaged(copy):
    for system, resources, f1 in [
        ("can", "full", 0.5),
        ("can", "rich", 0.6),
        ("clgp", "rich", 0.7),
    ]:
        results.add({**Run(system, "weibo", resources, 1, "")._asdict(), "test_f1": f1})
    assert results.mean_test_f1("weibo", "full") == {"can": 0.5, "clgp": 0.7}
    assert results.mean_test_f1("weibo", "bundled") == {"clgp": 0.7}


def test_the_published_table_is_that_of_the_committed_rows(copy):
    results.RESULTS.parent.mkdir()
    shutil.copy(ROOT / results.RESULTS, results.RESULTS)
    grid.table()
    for page in (results.PAGE, claims.PAGE):
        assert page.read_bytes() == (ROOT / page).read_bytes()


@pytest.mark.parametrize(
    ("without", "cells"),
    [
        ([0.50, 0.52], "+10.0 ± 1.4 | +10.0 ± 1.4 | Yes"),
        ([0.59, 0.61], "+1.0 ± 1.4 | +1.0 ± 1.4 | Unclear"),
        ([0.61, 0.63], "-1.0 ± 1.4 | -1.0 ± 1.4 | Not by that much"),
        ([0.50], "+11.0 | +11.0 | One seed"),
    ],
)
def test_a_claim_is_judged_by_the_spread_of_the_seeds(copy, without, cells):
    for overrides, scores in [("", [0.6, 0.62]), ("train.embeddings=CGP", without)]:
        for seed, f1 in enumerate(scores):
            run = Run("clgp", "weibo", "rich", seed, overrides)
            results.add({**run._asdict(), "dev_f1": f1, "test_f1": f1})
    claims.write_claims()
    assert f"| The lexicon | Weibo | +2.5 | {cells} |" in claims.PAGE.read_text("utf-8")


def test_longer_bert_runs_decide_their_claim_and_stand_beside_the_paper(copy):
    for system, overrides, f1 in [
        ("clgp-bert", "", 0.5),
        ("bert", "", 0.6),
        ("clgp-bert", "train.epochs=12", 0.9),
        ("bert", "train.epochs=12", 0.7),
    ]:
        run = Run(system, "resume", "full", 1, overrides)
        results.add({**run._asdict(), "dev_f1": f1, "test_f1": f1})
    grid.table()
    assert "over BERT alone | Resume | +1.0 | +20.0 | +20.0 |" in claims.PAGE.read_text("utf-8")
    assert "epochs=12 | 1 | 90.00 | 90.00 | 96.68 |" in results.PAGE.read_text("utf-8")


def test_a_curve_is_kept_and_drawn_and_seconds_stay_whole(copy):
    for seed, more in enumerate([{"train_seconds": 7, "dev_curve": "0.8 0.9"}, {}]):
        results.add({**Run("can", "msra", "rich", seed, "")._asdict(), "test_f1": 0.9, **more})
    claims.write_claims()
    assert ",7,,,0.8 0.9\n" in results.RESULTS.read_text()
    assert claims.CURVES.read_bytes().startswith(b"\x89PNG")
