import numpy as np
import pytest
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from eval.joint_paper import methods
from eval.joint_report import MEASURES, METHODS, compare, write_report
from eval.joint_runs import RunLog
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.reading import read_training


def test_statistics_equal_an_independent_implementation():
    rng = np.random.default_rng(0)
    samples = {method: rng.normal(shift, 1, 8) for shift, method in enumerate(METHODS)}
    comparisons = compare(samples)
    assert [c.q for c in comparisons] == pytest.approx(multipletests([c.p for c in comparisons], method="fdr_bh")[1])
    for c in comparisons:
        a, b = samples[c.first], samples[c.second]
        assert c.p == pytest.approx(DescrStatsW(a - b).ttest_mean()[1])
        assert tuple(c.interval) == pytest.approx(DescrStatsW(a - b).tconfint_mean())
        assert c.g == pytest.approx(effectsize_smd(a.mean(), a.std(ddof=1), 8, b.mean(), b.std(ddof=1), 8)[0])


def test_the_report_pairs_only_finished_seeds(tmp_path):
    rng = np.random.default_rng(0)
    runs = [
        {"method": method, "labels": 1000, "seed": seed, **{measure: rng.random() for measure in MEASURES}}
        for seed in range(4)
        for method in METHODS
    ]
    write_report(runs[:-1], tmp_path / "runs.jsonl")
    assert "Slot F, 1,000 labels, 3 seeds" in (tmp_path / "runs.md").read_text()
    assert (tmp_path / "runs.png").read_bytes().startswith(b"\x89PNG")


def test_finished_runs_are_skipped_and_never_mixed_with_other_settings(sample, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("eval.joint_runs.WORK", tmp_path)
    corpus, path = divide(read_training(sample), labelled=30, development=5), tmp_path / "runs.jsonl"
    proposed, one_hot, *_ = methods(tiny).values()
    for _ in range(2):
        RunLog(path).ensure({"seed": 0}, corpus, proposed, corpus.development)
    assert [run["training_labels"] for run in RunLog(path).runs] == [25]
    with pytest.raises(SystemExit, match="other settings"):
        RunLog(path).ensure({"seed": 0}, corpus, one_hot, corpus.development)
