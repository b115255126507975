"""Which siblings are alike? All that a hierarchy tells us is their names, and their parents."""

import re
from collections import Counter, defaultdict

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import SYNSET

WORD = re.compile(r"[^\W\d_]{3,}")
JOINING = {"and", "for", "the", "with", "other"}


def alike_groups(hierarchy: Hierarchy, siblings: list[int]) -> list[list[int]]:
    """Each joins the most siblings that share a parent or a word with it, if not all of them do."""
    if len(siblings) < 4:  # so few are all neighbours
        return [[sibling] for sibling in siblings]
    traits = [_traits(hierarchy, sibling) for sibling in siblings]
    counts = Counter(trait for some in traits for trait in some)
    groups = defaultdict(list)
    for sibling, some in zip(siblings, traits, strict=True):
        telling = [trait for trait in some if 1 < counts[trait] < len(siblings)]
        groups[max(telling, key=counts.__getitem__, default=(sibling,))].append(sibling)
    return list(groups.values())


def _traits(hierarchy: Hierarchy, concept: int) -> list[object]:
    """In a fixed order, so that ties fall the same way in every run."""
    name = hierarchy.naming.aliases.get("label", hierarchy.names)[concept].lower()
    words = WORD.findall(synset[1] if (synset := SYNSET.fullmatch(name)) else name)
    words = [word for word in reversed(words) if word not in JOINING]  # the last says most
    return list(dict.fromkeys([*hierarchy.parents.of(concept).tolist(), *words]))
