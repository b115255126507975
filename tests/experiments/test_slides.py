import os

import drawn
import numpy as np
import pytest

import doe_np as doe
from doe_np.experiments import slides, text_placement, word_models, word_pairs
from doe_np.experiments.sweep import Sweep
from doe_np.text.generated import CONCEPTS, lineage

TRUE = [(concept, above, 1.0) for concept in CONCEPTS for above in lineage(concept)[1:]]
FALSE = [(f, g, 0.0) for f in ("owl", "dog", "bird") for g in ("boat", "car", "taxi", "unicorn")]
RATED = [("owl", other, rating) for rating, other in enumerate(["taxi", "dog", "duck", "hoots"])]


@pytest.fixture
def sweep(toy_text, monkeypatch, brief_training):
    monkeypatch.setattr(word_pairs, "load_baroni", lambda: TRUE + FALSE)
    sets = {"MEN": [*RATED, ("owl", "unicorn", 9)], "reversed": [(f, g, -x) for f, g, x in RATED]}
    monkeypatch.setattr(word_pairs, "load_similarity", lambda: sets)
    return Sweep(jobs=1, corpus=(str(toy_text),))


def test_the_synthetic_hierarchy_learns_every_containment(monkeypatch):
    models = drawn.watch_results(monkeypatch, slides, "train")
    report = slides.synthetic(Sweep(seeds=2))
    (left, right), (by_kl, _, nested, _) = report.figure.axes, models
    drawn.assert_ellipses(left, by_kl, by_kl.names)
    drawn.assert_ellipses(right, nested, nested.names, nested.log_eta)
    assert len(report.rows) == 2 and report.as_text().isascii()
    for row in report.rows:
        assert (row["learnt, of 21"].values, row["wrong, of all pairs"].values) == (
            [21, 21],
            [0, 0],
        )


def test_entailment_and_similarity_share_their_models(sweep, monkeypatch):
    report = slides.entailment(sweep)
    always, _, cosine, *by_kl = report.rows
    assert always["best F1"].mean == pytest.approx(100 * 56 / 65)  # 28 true, and 9 false are known
    assert always["direction"].mean == cosine["direction"].mean == 50
    assert [(row["best F1"].mean, row["direction"].mean) for row in by_kl] == [(100, 100)] * 4
    assert report.notes[0].startswith("37 of the 40 pairs")
    monkeypatch.delattr(word_models, "train_on_corpus")
    rows = slides.similarity(sweep).rows
    assert [row["covered"] for row in rows] == ["80%", "100%", None, None]
    assert [row["diagonal, means"].mean for row in rows] == pytest.approx([100, -100, 0, -100])


def test_phrases(sweep):
    report = slides.phrases(sweep)
    assert report.notes[1].endswith("Found in the top 4: 4.0.")
    ((model,),) = word_models.word_models(sweep, [{"phrases": True}])
    drawn.assert_phrases(*report.figure.axes, doe.text.key_phrases(model), best=8)


def test_placement_finds_a_hidden_word_from_its_siblings(sweep, monkeypatch):
    edges = [(word, name) for name, (_, words) in CONCEPTS.items() for word in words.split()]
    edges += [(name, parent or "thing") for name, (parent, _) in CONCEPTS.items()]
    monkeypatch.setattr(Sweep, "hierarchy", doe.Hierarchy.from_edges(edges))
    *_, nearest, _, both = text_placement.text_placement(sweep).rows
    assert min(nearest["F1 of ancestors"].mean, both["F1 of ancestors"].mean) > 90


def test_detection_by_hand():
    labels = np.array([1, 1, 0, 1, 0, 1, 0, 0])
    scores = word_pairs.detection(word_pairs.Covered(None, None, labels, 1), np.arange(8.0))
    assert scores["best F1"] == pytest.approx(0.8)  # six yeses, with all four true pairs
    assert scores["AP"] == pytest.approx((1 + 1 + 3 / 4 + 4 / 6) / 4)
    # The halves are (0, 3 | 2, 6) and (1, 5 | 4, 7), and choose thresholds of 4.5 and 6.
    assert scores["held-out F1"] == pytest.approx((2 / 4 + 4 / 6) / 2)
    with pytest.raises(doe.InputError, match="too few"):
        word_pairs.detection(word_pairs.covered(TRUE, ["owl", "bird"]), np.zeros(1))


@pytest.mark.skipif("DOE_NP_DATA" not in os.environ, reason="needs the published data")
def test_the_published_sets_are_read_whole():
    sets, baroni = word_pairs.load_similarity(), word_pairs.load_baroni()
    assert list(map(len, sets.values())) == [999, 353, 203, 252, 3000, 30, 65, 130, 122]
    assert sets["Rel-122"][0] == ("underwear", "lingerie", 3.94118)
    assert (len(baroni), sum(label for *_, label in baroni)) == (2770, 1385)
    assert ("pizza", "food", 1) in baroni
