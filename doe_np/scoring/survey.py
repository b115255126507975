"""Many concepts against all the others, in blocks of bounded size that threads can share."""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from doe_np.machine.threads import in_order, single_threaded_products
from doe_np.scoring.scorer import Scorer
from doe_np.support.arrays import Floats, Ints
from doe_np.support.progress import progress_bar

PAIRS_IN_A_BLOCK, FEWEST_GENERALS = 500_000, 64
QUIET_SECONDS = 2  # before a bar is shown


class Scored(NamedTuple):
    """Pairs, with their divergences."""

    pairs: Ints
    values: Floats

    def lowest(self, count: int) -> "Scored":
        """The `count` with the least divergence, in order."""
        order = np.argsort(self.values, kind="stable")[:count]
        return Scored(self.pairs[order], self.values[order])


class Survey(NamedTuple):
    true: Scored
    nearest_false: Scored  # there are too many to keep them all
    false_accepted: int


def survey(
    scorer: Scorer,
    true_pairs: Ints,
    specifics: Ints,
    keep: int,
    *,
    threshold: float = -np.inf,
    threads: int = 1,
    label: str | None = None,
) -> Survey:
    """Score each of `specifics` against every other concept. Keep the `keep` nearest false pairs.

    `specifics` are sorted and distinct. The result does not depend on the number of threads.
    """
    theirs = true_pairs[np.isin(true_pairs[:, 0], specifics)]
    not_false = np.concatenate([theirs, np.column_stack([specifics, specifics])])
    not_false = not_false[np.argsort(not_false[:, 1], kind="stable")]
    generals, score = not_false[:, 1].copy(), scorer.against(specifics)
    width = max(FEWEST_GENERALS, PAIRS_IN_A_BLOCK // len(specifics))
    cutoff = np.inf  # no pair above it is among the nearest. A thread may see an older, higher one

    def score_block(start: int) -> tuple[Scored, Scored, int]:
        values = score(scorer.everyone[start : start + width])
        pairs = not_false[slice(*generals.searchsorted([start, start + width]))]
        places = specifics.searchsorted(pairs[:, 0]), pairs[:, 1] - start
        is_true = pairs[:, 0] != pairs[:, 1]
        true = Scored(pairs[is_true], values[places][is_true])
        values[places] = np.nan
        limit = cutoff
        if limit == np.inf and keep < values.size - len(pairs):
            limit = np.fmin(limit, np.partition(values, keep, axis=None)[keep])  # never NaN
        f, g = np.divmod(np.flatnonzero(values <= max(limit, threshold)), values.shape[1])
        false = Scored(np.column_stack([specifics[f], start + g]), values[f, g])
        return true, false, int(np.sum(false.values <= threshold))

    true, false, accepted = [], [], 0
    starts = range(0, len(scorer.everyone), width)
    with (
        progress_bar(label, len(starts), "block", delay=QUIET_SECONDS) as bar,
        single_threaded_products() if len(starts) > 1 else nullcontext(),
    ):
        for more_true, more_false, more_accepted in in_order(
            score_block, starts, min(threads, len(starts))
        ):
            true.append(more_true)
            false.append(more_false)
            accepted += more_accepted
            if sum(len(part.values) for part in false) > 2 * keep:
                false = [_nearest(_joined(false), keep)]
                cutoff = false[0].values.max()
            bar.update()
    return Survey(_joined(true), _nearest(_joined(false), keep), accepted)


def _nearest(scored: Scored, count: int) -> Scored:
    """The `count` lowest, in the order that they had. Of equals, the first are kept."""
    if len(scored.values) <= count:
        return scored
    last = np.partition(scored.values, count - 1)[count - 1]  # much quicker than sorting
    is_kept = scored.values < last
    is_kept[np.flatnonzero(scored.values == last)[: count - is_kept.sum()]] = True
    return Scored(scored.pairs.compress(is_kept, axis=0), scored.values[is_kept])


def _joined(parts: list[Scored]) -> Scored:
    return Scored(*map(np.concatenate, zip(*parts, strict=True)))
