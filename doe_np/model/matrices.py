"""The divergence of each of some concepts from each of some others."""

import numpy as np

from doe_np.scoring.scorer import CONCEPTS_AT_ONCE, Scorer
from doe_np.support.arrays import Floats, Ints
from doe_np.support.memory import check_memory, parts

SPECIFICS_AT_ONCE = 1024  # with CONCEPTS_AT_ONCE generals, a block is 34 MB


def divergence_matrix(scorer: Scorer, specifics: Ints, generals: Ints) -> Floats:
    """Return D(specific || general), of shape (specifics, generals), filled a block at a time."""
    shape = len(specifics), len(generals)
    what = f"a matrix of {shape[0]:,} by {shape[1]:,} divergences"
    check_memory(8 * shape[0] * shape[1], what, "ask for some of the specifics at a time")
    matrix, width = np.empty(shape), sum(scorer.family.tables.values())
    for rows in parts(len(specifics), SPECIFICS_AT_ONCE, width):
        f = specifics[rows]
        divergences_from = scorer.against(f)
        for columns in parts(len(generals), CONCEPTS_AT_ONCE, width):
            g, block = generals[columns], matrix[rows, columns]
            block[:] = divergences_from(g)
            # A matrix product leaves rounding errors, of either sign, where KL is exactly 0.
            i, j = np.nonzero(f[:, None] == g)
            block[i, j] = scorer.of_pairs(np.column_stack([f[i], g[j]]))
    return matrix
