"""Exercise 8. On small graphs we list every legal pair, and name the rule that a draw breaks."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from doe_np.exercises.answers import Answers, Mistake, Part
from doe_np.graph.hierarchy import Hierarchy

Children = dict[str, list[str]]
GRAPHS = {  # each edge is child>parent
    "tree": "mammal>animal bird>animal dog>mammal cat>mammal owl>bird pug>dog",
    "diamond": "pet>animal mammal>animal dog>pet dog>mammal",
    "chain": "dog>mammal pug>dog",
    "single edge": "pug>dog",
}
DRAWS = 2000  # the rarest legal pair has one chance in 100, so it is missed once in 500 million


def children_of(hierarchy: Hierarchy) -> Children:
    names, edges = hierarchy.names, hierarchy.edges
    return {
        name: [names[f] for f, g in edges if g == concept] for concept, name in enumerate(names)
    }


def _graph(kind: str) -> tuple[Children, dict[str, set[str]]]:
    """Each concept's children, and its family."""
    hierarchy = Hierarchy.from_edges(edge.split(">") for edge in GRAPHS[kind].split())
    families = {name: set(hierarchy.subtree(name).names) for name in hierarchy.names}
    return children_of(hierarchy), families


def check_family(answers: Answers) -> None:
    for kind in GRAPHS:
        children, families = _graph(kind)
        for u in sorted(families, key=lambda u: -len(families[u])):
            found = answers.run("family", u, lent := copy.deepcopy(children))
            if lent != children:
                raise Mistake(
                    "family changed the lists in `children`. Work on a copy, such as list(...)."
                )
            if not isinstance(found, set | frozenset):
                where = answers.returned_at("family", u, children)
                raise Mistake(
                    f"{where}family returned {found!r:.60}, where a set was due: s3 subtracts one "
                    "from another."
                )
            if found == families[u]:
                continue
            reasons = ["u is missing from its own family. "] * (u not in found)
            reasons += ["set(u) is a set of letters; write {u}. "] * (set(u) <= found)
            if found - {u} == set(children[u]) != families[u] - {u}:
                reasons.append("Those are only u's children. Go on to theirs, and so on down. ")
            raise Mistake(
                f"{''.join(reasons)}For u = {u!r} in {children}:\n"
                f"expected {sorted(families[u])}, got {sorted(map(str, found))}."
            )


def _pair(answers: Answers, name: str, *arguments: Any) -> tuple[str, ...] | None:
    found = answers.run(name, *arguments)
    if found is None and name == "s4":
        return None
    if not isinstance(found, tuple | list | np.ndarray) or len(found) != 2:
        where = answers.returned_at(name, *arguments)
        raise Mistake(f"{where}{name} returned {found!r:.60}, where a pair of names was due.")
    return tuple(map(str, found))


def check_s2(answers: Answers) -> None:
    found = _pair(answers, "s2", "dog", "mammal")
    if found == ("dog", "mammal"):
        raise Mistake("s2('dog', 'mammal') gave the true pair back. A pair is (specific, general).")
    if found != ("mammal", "dog"):
        raise Mistake(f"s2('dog', 'mammal') gave {found}. Use these two concepts, once each.")


class _Rationed:
    """A Generator that runs out, so that endless retries end."""

    def __init__(self, rng: np.random.Generator, children: Children) -> None:
        self._rng, self._children, self._left = rng, children, 5000

    def __getattr__(self, name: str) -> Callable[..., Any]:
        self._left -= 1
        if self._left < 0:
            raise Mistake(
                f"s4 keeps drawing and never stops, on {self._children}. When u is w's only child "
                "there is no v, however often you try. Return None."
            )
        return getattr(self._rng, name)


def check_s4(answers: Answers) -> None:
    check_family(answers)
    for kind in GRAPHS:
        children, A = _graph(kind)
        s3 = [(w, v, u) for w in A for u in A[w] - {w} for v in A[w] - A[u]]
        legal = {(v, u) for w, v, u in s3 if v != w}
        draws = range(DRAWS if legal else 20)
        made = {_pair(answers, "s4", children, _Rationed(answers.rng, children)) for _ in draws}
        found = {pair for pair in made if pair is not None}
        if found == legal:
            continue
        if found == {(u, v) for v, u in legal}:
            raise Mistake("Every pair is (u, v). It should be (v, u), which says that v is a u.")
        if found - legal:
            v, u = min(found - legal)
            if v in A.get(u, ()):
                rule = "That is true, since v is in A(u)."
            else:
                rule = "v is w itself there." if (v, u) in {(v, u) for _, v, u in s3} else ""
            raise Mistake(
                f"s4 gave ({v!r}, {u!r}), which S4 cannot. {rule} The {kind} is {children}."
            )
        raise Mistake(
            f"In {DRAWS} draws, s4 never gave {min(legal - found)}, which is legal. Do u and v "
            f"come from w's whole family, or only from its children? The {kind} is {children}."
        )


PARTS = [Part("family", check_family), Part("s2", check_s2), Part("s4", check_s4)]
