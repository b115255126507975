"""WordNet 3.0's nouns, from a table in the package, so that the first run needs no network.

The table is xz-compressed text, sorted by name, with one synset on each line:

    name TAB parents TAB senses

`parents` are names, and `senses` are lemma:number, meaning that this synset is that lemma's nth
sense as a noun. Both are separated by spaces. build_wordnet.py makes the table.
WordNet is Princeton University's, and its licence is in WORDNET_LICENSE beside this file.
"""

import lzma
from importlib import resources

from doe_np.hierarchy import Hierarchy

TABLE = "wordnet-3.0-nouns.tsv.xz"


def load_wordnet(root: str | None = None) -> Hierarchy:
    """WordNet's 82,115 noun synsets, or only `root`, such as "mammal.n.01", and those below it."""
    table = read_table()
    rows = {name: row for row, (name, _, _) in enumerate(table)}
    edges = [(rows[name], rows[parent]) for name, parents, _ in table for parent in parents.split()]
    nouns = Hierarchy(list(rows), edges)
    return nouns if root is None else nouns.subtree(root)


def read_table() -> list[list[str]]:
    """The three fields of each line."""
    packed = (resources.files("doe_np.data") / TABLE).read_bytes()
    return [line.split("\t") for line in lzma.decompress(packed).decode("utf-8").splitlines()]
