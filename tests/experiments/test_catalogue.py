"""Every experiment runs from end to end, on a subtree and made-up ratings."""

import io
import json

import pytest

from doe_np.api.presets import PAPER_KL
from doe_np.experiments import hyperlex, tables
from doe_np.experiments.catalogue import EXPERIMENTS
from doe_np.experiments.report import Measured, Report
from doe_np.experiments.sweep import Sweep

RATINGS = [("poodle", "dog", 6), ("dog", "canine", 5), ("dog", "wolf", 2), ("dog", "pug", 1)]
ROWS = {"data": 6, "settings": 5, "claims": 6, "honest": 5, "table1": 8, "table3": 7, "table4": 18}
ROWS |= {"table5": 4, "table6": 12, "figure1": 0, "figure2": 3, "figure3": 0, "figure4": 6}
ROWS |= {"figure5": 7, "figure6": 5, "figure7": 8, "nested": 2, "prediction": 3}
ROWS |= {"synthetic": 2, "reconstruction": 4, "hyperlex": 6}
OF_TEXT = {name for name, one in EXPERIMENTS.items() if one.needs == "Wikipedia"}  # test_slides.py


@pytest.mark.parametrize("name", sorted(set(EXPERIMENTS) - {"table2", "link-prediction"} - OF_TEXT))
def test_runs_and_reports(name, monkeypatch):
    loads = []
    monkeypatch.setattr(hyperlex, "load_ratings", lambda: loads.append(1) or RATINGS)
    monkeypatch.setattr(hyperlex, "load_test_pairs", lambda: {one[:2] for one in RATINGS[::2]})
    report = EXPERIMENTS[name].run(Sweep(jobs=1, root="canine.n.02"))
    assert len(json.loads(report.as_json())["rows"]) == ROWS[name]
    assert report.as_text().isascii()
    assert bool(loads) == (EXPERIMENTS[name].needs == "HyperLex")
    assert (report.figure is not None) == EXPERIMENTS[name].draws
    if report.figure is not None:
        report.figure.savefig(io.BytesIO(), dpi=30)


def test_table2_is_not_transposed(wordnet, monkeypatch):
    cities = wordnet.subtree("city.n.01").names[:30]
    six = ["city", "location", "living_thing", "object", "physical_entity"]
    part = wordnet.among([*(f"{name}.n.01" for name in six), "whole.n.02", *cities])
    monkeypatch.setattr(Sweep, "hierarchy", part)
    rows = tables.table2(Sweep()).rows
    true = [row["paper (quoted)"] for row in rows if row["true"] == "yes"]
    assert (len(rows), len(true), min(true), max(true)) == (30, 11, 66, 232)


def test_candidates_are_chosen_on_validation_and_not_on_test(monkeypatch):
    scores = [[{"validation": 0.8, "accuracy": 0.99}], [{"validation": 0.9, "accuracy": 0.5}]]
    monkeypatch.setattr(Sweep, "scores", lambda *args, **kwargs: scores)
    candidates = [PAPER_KL, PAPER_KL.but(margin=5)]
    assert tables.best_on_validation(Sweep(), [candidates]) == [(candidates[1], scores[1])]


def test_seeds_are_reported_as_mean_and_range():
    report = Report("Title", [{"ours": Measured([1, 2, 6], 1)}])
    assert "| 3.0 (1.0 to 6.0) |" in report.as_text()
    cell = json.loads(report.as_json())["rows"][0]["ours"]
    assert cell == {"mean": 3, "min": 1, "max": 6, "seeds": [1, 2, 6]}
