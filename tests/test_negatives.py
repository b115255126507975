import numpy as np
import pytest

import doe_np as doe
from doe_np.negatives import Sampler

# A diamond, an only child and a second tree.
GRAPH = doe.Hierarchy.from_edges(
    [tuple(edge) for edge in ["ba", "ca", "db", "dc", "eb", "fe", "hg"]]
)
TRUE = set(map(tuple, GRAPH.closure.tolist()))
ROWS = range(len(GRAPH))
BELOW = {w: {f for f, g in TRUE if g == w} | {w} for w in ROWS}  # the paper's A(w)
NEIGHBOURS = [(w, v, u) for w in ROWS for u in BELOW[w] - {w} for v in BELOW[w] - BELOW[u]]
COUSINS = {(f, c) for f, g in TRUE for c in BELOW[g] - {g}}
POSSIBLE = {
    "s1": {pair for f, g in TRUE for x in ROWS for pair in [(f, x), (x, g)]},
    "s2": {(g, f) for f, g in TRUE},
    "s3": {(v, u) for _, v, u in NEIGHBOURS},
    "s4": {(v, u) for w, v, u in NEIGHBOURS if v != w},
    "cousin": COUSINS,
    "aunt": {(f, g) for f, c in COUSINS for below, g in TRUE if below == c},
}


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("kind", Sampler.KINDS)
def test_each_kind_makes_every_pair_of_its_definition_and_no_other(kind, filtered, rng):
    made, _ = Sampler(GRAPH.closure, len(GRAPH), {kind: 800}, filtered)(GRAPH.closure, rng)
    dropped = TRUE | {(row, row) for row in ROWS} if filtered else set()
    assert set(map(tuple, made.tolist())) == POSSIBLE[kind] - dropped


def test_each_false_pair_knows_its_true_one(rng):
    made, source = Sampler(GRAPH.closure, len(GRAPH), {"s1": 2, "s2": 1}, True)(GRAPH.closure, rng)
    origin = GRAPH.closure[source]
    assert np.all((made == origin).any(axis=1) | (made == origin[:, ::-1]).all(axis=1))


def test_a_fractional_weight_holds_on_average_even_for_batches_of_one(rng):
    sampler = Sampler(GRAPH.closure, len(GRAPH), {"s1": 1, "s2": 0.3})
    counts = [len(sampler(GRAPH.closure[:1], rng)[0]) for _ in range(3000)]
    assert np.mean(counts) == pytest.approx(1.3, abs=0.03)
