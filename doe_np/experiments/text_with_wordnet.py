"""Text with a hierarchy: does the order reach pairs, and words, that training never saw?

No pair that a test asks about is trained on, either way round or in any sense. One model is denied
only those pairs. Another is also denied every pair that has a word of HyperLex's lexical test.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from doe_np.experiments import hyperlex, word_pairs
from doe_np.experiments.report import Measured, Report, percent
from doe_np.experiments.slides import FOUR_MODELS
from doe_np.experiments.sweep import Sweep
from doe_np.experiments.word_models import word_models
from doe_np.experiments.word_pairs import Covered, Pair, covered
from doe_np.model.model import Model
from doe_np.scoring.thresholds import f1
from doe_np.support.arrays import Floats, Ints
from doe_np.support.errors import InputError
from doe_np.text.matching import related_words

Distance = Callable[[Ints, Ints], Floats]  # small if the first word is a kind of the second
DEFAULT_MODEL = FOUR_MODELS[:1]  # spelt as the slides' experiments spell it, to share their runs
FOR_MODELS = ("F1 of is_a", "HyperLex", "HyperLex, KL alone", "similarity", "without MEN")
LEAR = 0.174


def text_with_wordnet(sweep: Sweep) -> Report:
    labelled, graded = word_pairs.load_baroni(), hyperlex.load_lexical_test()
    rated = word_pairs.load_similarity()
    (alone,) = word_models(sweep, DEFAULT_MODEL)
    words, log_counts = alone[0].names, np.log(np.asarray(alone[0].counts))
    baroni, lexical = covered(labelled, words), covered(graded, words)
    if not baroni.values.any():
        raise InputError("the corpus has too few of Baroni's words; it needs general English text")

    related = related_words(words, sweep.hierarchy)
    asked = [pair for pairs in (labelled, graded, *rated.values()) for pair in pairs]
    known = without_pairs(related, words, asked)
    fewer = without_words(known, words, graded)
    ((joint,), (joint_on_fewer,)) = (
        word_models(sweep, DEFAULT_MODEL, [(words[f], words[g]) for f, g in pairs.tolist()])
        for pairs in (known, fewer)
    )

    graph = csr_array((np.ones(len(known)), tuple(known.T)), shape=(len(words), len(words)))
    below = graph.sum(axis=0)

    def chains(f: Ints, g: Ints) -> Floats:
        """Through how many words two training pairs lead from f to g."""
        return (graph[f] * graph.T.tocsr()[g]).sum(axis=1)

    is_implied = chains(baroni.f, baroni.g) > 0
    not_implied = baroni._replace(values=baroni.values * ~is_implied)

    def row(name: str, distances: Sequence[Distance]) -> dict[str, Any]:
        return {
            "scored by": name,
            "direction": percent([_direction(baroni, each) for each in distances]),
            "direction, not implied": percent([_direction(not_implied, d) for d in distances]),
        } | dict.fromkeys(FOR_MODELS)

    def model_row(name: str, models: list[Model], words_are_unseen: bool) -> dict[str, Any]:
        kls = [partial(_kl, model) for model in models]
        cells, rhos = row(name, kls), word_pairs.similarity_scores(models, rated, "means")
        if models[0].threshold is not None:
            cells["F1 of is_a"] = percent([_f1_of_is_a(baroni, model) for model in models])
        cells["similarity"] = percent(rhos["mean"])
        cells["without MEN"] = percent(rhos["mean without MEN"])
        if words_are_unseen:
            cells["HyperLex"] = _graded(lexical, [partial(_lopsided, kl) for kl in kls])
            cells["HyperLex, KL alone"] = _graded(lexical, kls)
        return cells

    def by_count(f: Ints, g: Ints) -> Floats:
        return log_counts[f] - log_counts[g]

    rows = [
        row("the commoner word is the general one", [by_count])
        | {"HyperLex": _graded(lexical, [by_count])},
        row("the graph: chains of two training pairs", [lambda f, g: -chains(f, g)]),
        row("the graph: more words below it", [lambda f, g: below[f] - below[g]]),
        model_row("text alone", alone, words_are_unseen=True),
        model_row("with WordNet, less the test pairs", joint, words_are_unseen=False),
        model_row("and less HyperLex's test words", joint_on_fewer, words_are_unseen=True),
    ]
    entailing = np.column_stack([baroni.f, baroni.g])[baroni.values == 1]
    seen = [np.isin(entailing, pairs).all(axis=1).mean() for pairs in (known, fewer)]
    notes = [
        f"WordNet gives {len(related):,} true pairs of the corpus's words. {len(known):,} remain "
        "without the pairs of Baroni, of HyperLex's lexical test and of the similarity sets, and "
        f"{len(fewer):,} without that test's words.",
        f"Direction is the share, in %, of Baroni's {len(entailing):,} entailing pairs that are "
        f"put the right way round; a tie is half right. For {seen[0]:.1%} of them both words are "
        f"in other training pairs ({seen[1]:.1%} in the last row). All but "
        f"{int(not_implied.values.sum()):,} are implied by a chain of two training pairs. F1 is "
        f"on all {len(baroni.f):,} of Baroni's pairs, at the model's own threshold.",
        f"HyperLex is Spearman's rho on {len(lexical.f):,} of its {len(graded):,} lexical test "
        "pairs, nouns and verbs, by KL back less KL there. That score was chosen on its dev part. "
        f"LEAR's is {LEAR} (quoted), from other text and other pairs.",
        f"Similarity is the mean rho, in %, of {len(rated)} sets by the cosine of the means. "
        "Settings were chosen on MEN, and on WordNet pairs that are not among Baroni's.",
    ]
    return Report("Text with WordNet, on pairs and words that it never saw", rows, notes)


def without_pairs(pairs: Ints, words: Sequence[str], asked: Sequence[Pair]) -> Ints:
    """`pairs`, less those that are `asked` about in either direction."""
    hidden = {frozenset(pair[:2]) for pair in asked}
    return pairs[[frozenset([words[f], words[g]]) not in hidden for f, g in pairs.tolist()]]


def without_words(pairs: Ints, words: Sequence[str], asked: Sequence[Pair]) -> Ints:
    """`pairs`, less those that have any word that is `asked` about."""
    hidden = {word for pair in asked for word in pair[:2]}
    is_hidden = np.array([word in hidden for word in words])
    return pairs[~is_hidden[pairs].any(axis=1)]


def _kl(model: Model, f: Ints, g: Ints) -> Floats:
    return model.scorer.of_pairs(np.column_stack([f, g]))


def _lopsided(distance: Distance, f: Ints, g: Ints) -> Floats:
    """KL alone is small for any two words that are alike. This keeps only what has a direction."""
    return distance(f, g) - distance(g, f)


def _direction(pairs: Covered, distance: Distance) -> float:
    if not pairs.values.any():
        return np.nan
    return word_pairs.direction(pairs, distance(pairs.f, pairs.g), distance(pairs.g, pairs.f))


def _f1_of_is_a(pairs: Covered, model: Model) -> float:
    names, is_true = np.array(model.names), pairs.values == 1
    yes = model.is_a(names[pairs.f], names[pairs.g])
    return float(f1(yes[is_true].sum(), yes[~is_true].sum(), is_true.sum(), (~is_true).sum()))


def _graded(pairs: Covered, distances: Sequence[Distance]) -> Measured:
    return Measured([-word_pairs.correlation(pairs, distance) for distance in distances])
