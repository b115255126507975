import numpy as np
import pytest

import doe_np as doe
from doe_np.graph.false_pairs import BROAD, FalsePairs, filtered, mixed
from doe_np.learning.loop import Ordering

# A diamond, an only child and a second tree.
GRAPH = doe.Hierarchy.from_edges(
    [tuple(edge) for edge in ["ba", "ca", "db", "dc", "eb", "fe", "hg"]]
)
TRUE = set(map(tuple, GRAPH.closure.tolist()))
CONCEPTS = range(len(GRAPH))
BELOW = {w: {f for f, g in TRUE if g == w} | {w} for w in CONCEPTS}  # the paper's A(w)
NEIGHBOURS = [(w, v, u) for w in CONCEPTS for u in BELOW[w] - {w} for v in BELOW[w] - BELOW[u]]
COUSINS = {(f, c) for f, g in TRUE for c in BELOW[g] - {g}}
POSSIBLE = {
    "s1": {pair for f, g in TRUE for x in CONCEPTS for pair in [(f, x), (x, g)]},
    "s2": {(g, f) for f, g in TRUE},
    "s3": {(v, u) for _, v, u in NEIGHBOURS},
    "s4": {(v, u) for w, v, u in NEIGHBOURS if v != w},
    "s1_general": {(f, x) for f, _ in TRUE for x in CONCEPTS},
    "s1_specific": {(x, g) for _, g in TRUE for x in CONCEPTS},
    "cousin": COUSINS,
    "aunt": {(f, g) for f, c in COUSINS for below, g in TRUE if below == c},
}


def sampler_of(known, concept_count, mix, is_filtered=False):
    kinds = FalsePairs(known, concept_count)
    return filtered(mixed(kinds, mix), kinds) if is_filtered else mixed(kinds, mix)


@pytest.mark.parametrize("is_filtered", [False, True])
@pytest.mark.parametrize("kind", FalsePairs.KINDS)
def test_each_kind_makes_every_pair_of_its_definition_and_no_other(kind, is_filtered, rng):
    made, _ = sampler_of(GRAPH.closure, len(GRAPH), {kind: 800}, is_filtered)(GRAPH.closure, rng)
    dropped = TRUE | {(c, c) for c in CONCEPTS} if is_filtered else set()
    assert set(map(tuple, made.tolist())) == POSSIBLE[kind] - dropped


def test_each_false_pair_knows_its_true_one(rng):
    made, source = sampler_of(GRAPH.closure, len(GRAPH), {"s1": 2, "s2": 1}, True)(
        GRAPH.closure, rng
    )
    origin = GRAPH.closure[source]
    assert np.all((made == origin).any(axis=1) | (made == origin[:, ::-1]).all(axis=1))


def test_a_broad_concept_meets_no_more_strangers_than_a_narrower_one(rng):
    sizes = {"huge": 400, "broad": 100, "narrow": 10}
    forest = doe.Hierarchy.from_edges([(f"{g}{n}", g) for g in sizes for n in range(sizes[g])])
    made, _ = sampler_of(forest.edges, len(forest), {"s1_specific": 200})(forest.edges, rng)
    counts = [np.sum(made[:, 1] == forest.concept(name)) / 200 for name in sizes]
    assert counts == pytest.approx([BROAD * len(forest)] * 2 + [10], rel=0.05)


@pytest.mark.parametrize("size", [1, 7, 3000, 9000])
def test_batches_hold_each_true_pair_once_and_with_its_own_false_ones(size, rng):
    true_pairs = np.column_stack([np.arange(1, 10_001), np.zeros(10_000, np.int64)])
    sampler, seen, shares = sampler_of(true_pairs, 10_001, {"s2": 1.5}), [], []
    for pairs, source in Ordering(None, true_pairs, sampler, size).batches(rng):
        true, false = np.split(pairs, [len(pairs) - len(source)])
        assert len(true) <= size
        assert np.array_equal(false, true[source, ::-1])
        seen += true[:, 0].tolist()
        shares.append(len(false) / len(true))
    assert sorted(seen) == list(range(1, 10_001))
    assert max(abs(share - 1.5) for share in shares) <= max(1 / size, 0.2)


def test_a_fractional_weight_holds_on_average_even_for_batches_of_one(rng):
    sampler = sampler_of(GRAPH.closure, len(GRAPH), {"s1": 1, "s2": 0.3})
    counts = [len(sampler(GRAPH.closure[:1], rng)[0]) for _ in range(3000)]
    assert np.mean(counts) == pytest.approx(1.3, abs=0.03)
