"""Is a name like anything in the hierarchy, or is it nonsense? The hidden leaves cannot teach that.

They are all real names. If most of them are under "Other", then so is any name that resembles
nothing, and "xqzv" would be sure to go there. So we also measure each name's likeness to the
hierarchy, and calibration.py keeps the probabilities low where there is too little.

Likeness in spelling is the cosine with the nearest family. Meaning is harder, because a pretrained
encoder never says "unknown". It puts nonsense in a region of its own, and some family is always
near that region. So we make up families of nonsense too. Likeness in meaning is the cosine with the
nearest real family, less that with the nearest made-up one.

How much is too little? The more families there are, the more likely it is that one is near by
chance. So we measure the made-up names as well, and a name must do better than nearly all of them.
"""

import random
import string
from collections.abc import Sequence

import numpy as np
from scipy.sparse import issparse

from doe_np.placing.evidence import NOT_HIDDEN, Comparison, Families, Seen
from doe_np.placing.letters import IDEOGRAPH
from doe_np.placing.views import Texts, Vectors, View, unit
from doe_np.support.arrays import Floats
from doe_np.support.memory import parts

FAMILY_SIZE, WORDS_IN_A_DEFINITION, SHARE_TO_BEAT = 40, 6, 0.99


def made_up_names(real_names: list[str]) -> list[str]:
    """Return one family after another: random letters, digits, punctuation, syllables, repeats."""
    rng = random.Random(0)  # the same ones each time, so that a saved placer keeps its answers

    def family(pieces: Sequence[str], fewest: int, most: int) -> list[str]:
        lengths = [rng.randint(fewest, most) for _ in range(FAMILY_SIZE)]
        return ["".join(rng.choices(pieces, k=length)) for length in lengths]

    # The hierarchy may have another alphabet. An ideograph is no letter of one: it has a meaning.
    characters = set(IDEOGRAPH.sub("", "".join(real_names).lower()))
    own_letters = sorted(filter(str.isalpha, characters)) or string.ascii_lowercase
    syllables = [consonant + vowel for consonant in "bcdfghjklmnpqrstvwxz" for vowel in "aeiou"]
    return [
        *family(string.ascii_lowercase, 3, 9),
        *family(string.digits, 3, 9),
        *family(string.punctuation, 3, 9),
        *family(syllables, 2, 4),
        *(keys * 4 for keys in family(string.ascii_lowercase, 1, 2)),
        *family(own_letters, 3, 9),
    ]


def made_up_definitions(names: list[str]) -> list[str]:
    """Return a few of the names for each, since a longer text has lower cosines by chance."""
    rng = random.Random(0)
    return [" ".join(rng.choices(names, k=WORDS_IN_A_DEFINITION)) for _ in names]


class Nonsense:
    """What made-up names look like beside one hierarchy's families."""

    def __init__(self, families: Families) -> None:
        views, names = families.views, made_up_names(families.texts.names)
        # A view that reads a definition reads the name too. If there are such views, they decide.
        with_definitions = [number for number, view in enumerate(views) if view.reads_definitions]
        self.deciding = with_definitions or range(len(views))
        texts = Texts(names, made_up_definitions(names) if with_definitions else [""] * len(names))
        vectors = [_encoded(view, texts) for view in views]
        # Views of spelling are sparse. They have no region of nonsense, and so need no means.
        self.means = [None if issparse(each) else _family_means(each) for each in vectors]
        seen = Seen(texts, vectors, np.full(len(names), NOT_HIDDEN))
        several = map(seen.only, parts(len(names), len(names), width=len(families.hierarchy)))
        likeness = [self._likeness(some, families.compare(some)) for some in several]
        self.by_chance = np.quantile(np.concatenate(likeness), SHARE_TO_BEAT, axis=0)

    def likeness_beyond_chance(self, seen: Seen, comparisons: list[Comparison]) -> Floats:
        """Return a number for each name, which is 0 or less for nearly all nonsense."""
        return (self._likeness(seen, comparisons) - self.by_chance).max(axis=1)

    def _likeness(self, seen: Seen, comparisons: list[Comparison]) -> Floats:
        """Return (names, 2): in spelling alone, and in spelling and meaning. Either will do."""
        in_spelling, in_meaning = [], []
        for view in self.deciding:
            to_nearest_family = comparisons[view].to_mean.max(axis=0)
            if (means := self.means[view]) is None:
                in_spelling.append(to_nearest_family)
            else:
                to_nearest_nonsense = (seen.vectors[view] @ means.T).max(axis=1)
                in_meaning.append(to_nearest_family - to_nearest_nonsense)
        # The views of spelling repeat each other, so only the best one counts.
        spelling = np.max(in_spelling, axis=0)
        return np.column_stack([spelling, spelling + sum(in_meaning)])


def _encoded(view: View, texts: Texts) -> Vectors:
    try:
        return view.encode(texts)
    except (LookupError, ValueError):  # a user's table of vectors may have only real names
        return np.zeros((len(texts.names), view.vectors.shape[1]), np.float32)


def _family_means(vectors: Floats) -> Floats:
    return unit(vectors.reshape(-1, FAMILY_SIZE, vectors.shape[1]).sum(axis=1))
