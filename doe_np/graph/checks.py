"""What a hierarchy refuses: repeated names, cycles, malformed edges, and too many pairs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError

MOST_PAIRS = 50_000_000  # 800 MB


def concepts_by_name(names: Sequence[str]) -> dict[str, int]:
    """Each name's position. The names must be distinct strings, and there must be some."""
    if not names:
        raise InputError("there are no concepts")
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"a concept's name is a string; got {name!r}")
    concepts = {name: concept for concept, name in enumerate(names)}
    if len(concepts) < len(names):
        raise InputError(f"two concepts are named {Counter(names).most_common(1)[0][0]!r}")
    return concepts


def cycle(names: Sequence[str]) -> InputError:
    """The error for concepts of which each is under the next, and the last is the first."""
    shown = (
        names if len(names) <= 40 else [*names[:20], f"({len(names) - 40:,} more)", *names[-20:]]
    )
    return InputError(f"the hierarchy has a cycle: {' -> '.join(shown)}")


def within_limit(pairs: int) -> int:
    """A count of true pairs, if there is room for that many."""
    if pairs > MOST_PAIRS:
        raise InputError(
            f"the edges imply more than {MOST_PAIRS:,} pairs, which is the limit; "
            "train on the edges alone with closure=False (--no-closure)"
        )
    return pairs


def checked_pairs(pairs: ArrayLike, concept_count: int) -> Ints:
    """`pairs` as an int64 array of shape (pairs, 2), every entry of which is a concept."""
    array = np.asarray(pairs)
    if array.size == 0:
        return np.empty((0, 2), np.int64)
    if array.shape[1:] != (2,) or array.dtype.kind not in "iu":
        raise InputError(f"pairs are integers of shape (n, 2); got {array.dtype} {array.shape}")
    if array.min() < 0 or array.max() >= concept_count:
        raise InputError(f"a pair names a concept outside 0 to {concept_count - 1}")
    return np.ascontiguousarray(array, np.int64)
