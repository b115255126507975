"""Exercise 8. On small graphs we list every legal pair, and name the rule that a draw breaks."""

import copy
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.slips import Slip, no_slip, slips_behind
from doe_np.exercises.verdicts import Mistake
from doe_np.graph.hierarchy import Hierarchy

Children = dict[str, list[str]]
GRAPHS = {  # each edge is child>parent
    "tree": "mammal>animal bird>animal dog>mammal cat>mammal owl>bird pug>dog",
    "bush": "plant>life yeast>life tree>plant moss>plant oak>tree elm>tree cork>oak",
    "diamond": "pet>animal mammal>animal dog>pet dog>mammal",
    "chain": "dog>mammal pug>dog",
    "single edge": "pug>dog",
}
DRAWS = 3000  # the rarest legal pair has one chance in 150, so it is missed once in 500 million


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


def family(slip: Slip, u: str, children: Children) -> set[str]:
    def below(concept: str, follow: Callable[[list[str]], list[str]]) -> set[str]:
        return set().union(*({c} | below(c, follow) for c in follow(children[concept])))

    near, every = set(children[u]), below(u, list)
    found = slip(
        every,
        (near, "Those are only u's children. Go on to theirs, and so on down."),
        (
            near.union(*(children[child] for child in near)),
            "That stops at u's grandchildren. Go on down, however far it is.",
        ),
        (set(), "Nothing below u is kept. `a.union(b)` returns a new set, and leaves a as it was."),
        (below(u, lambda c: c[:1]), "Only each first child is followed. Is `return` in the loop?"),
        (
            below(u, lambda c: c[-1:]),
            "Only each last child is kept. Does a loop overwrite the set?",
        ),
    )
    found |= slip({u}, (set(), "u is missing from its own family."))
    return slip(
        found,
        ({each for each in found if not children[each]}, "Only the leaves are kept."),
        ({each for each in found if children[each]}, "The leaves are left out."),
        (set("".join(found)), "set(u) is a set of letters; write {u}."),
    )


def check_family(answers: Answers) -> None:
    cases = [(u, children) for children, _ in map(_graph, GRAPHS) for u in children]
    found = []
    for u, children in cases:
        answer = answers.run("family", u, lent := copy.deepcopy(children))
        if lent != children:
            raise Mistake(
                "family changed the lists in `children`. Work on a copy, such as list(...)."
            )
        if not isinstance(answer, set | frozenset):
            where = answers.returned_at("family", u, children)
            raise Mistake(
                f"{where}family returned {answer!r:.60}, where a set was due: s3 subtracts one "
                "from another."
            )
        found.append(set(answer))
    for (u, children), answer in zip(cases, found, strict=True):
        if answer != (expected := family(no_slip, u, children)):
            said = slips_behind(found, cases, family, operator.eq)
            if not said and all(a <= b for a, b in itertools.pairwise(found)):
                said = ["It remembers earlier calls. A default such as `found=set()` is made once."]
            said.append(f"For u = {u!r} in {children}:")
            said.append(f"expected {sorted(expected)}, got {sorted(map(str, answer))}.")
            raise Mistake("\n".join(said))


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


def s4(slip: Slip, children: Children, A: dict[str, set[str]]) -> set[tuple[str, str]]:
    """Every pair that it can give."""
    made = set()
    tops = slip(
        list(A),
        (
            [max(A, key=lambda w: len(A[w]))],
            "w is always the root. Any concept with children will do.",
        ),
    )
    for w in tops:
        us = slip(
            A[w] - {w},
            (set(children[w]), "u comes only from w's children, and not from its whole family."),
        )
        for u in us:
            vs = slip(
                A[w],
                ({w, *children[w]}, "v comes only from w's children, and not its whole family."),
                (set(A), "v comes from the whole hierarchy, and should come from A(w)."),
            )
            vs = vs - slip(
                A[u],
                ({u}, "Only u is ruled out, and not its descendants, so the pair can be true."),
                ({u, *children[u]}, "Only u's children are ruled out, and not all of A(u)."),
                (A[u] - {u}, "v can be u itself. A(u) includes u."),
                (set(), "A(u) is not ruled out, so the pair can be true."),
                (
                    A[u] | {v for v in A if u in A[v]},
                    "Every v above u is ruled out. Only w is: the others make false pairs too.",
                ),
            )
            vs -= slip({w}, (set(), "v can be w itself, as in S3. Take {w} away, and not set(w)."))
            made |= {(v, u) for v in vs}
    turned = {(u, v) for v, u in made}
    return slip(made, (turned, "Every pair is (u, v). It should be (v, u), which says v is a u."))


def _fault_of(pair: tuple[str, ...], A: dict[str, set[str]]) -> str:
    v, u = pair
    return f"s4 gave {pair}, which " + (
        "is true: v is in A(u)" if v in A.get(u, ()) else "S4 cannot"
    )


def check_s4(answers: Answers) -> None:
    check_family(answers)
    cases, found, faults = list(map(_graph, GRAPHS)), [], []
    for children, A in cases:
        made = set()
        for _ in range(DRAWS if s4(no_slip, children, A) else 20):
            try:
                made.add(_pair(answers, "s4", children, _Rationed(answers.rng, children)))
            except Mistake as mistake:
                faults.append(str(mistake))
                if mistake.__cause__ is None:  # not an error on some draws, so all will fail
                    raise
        found.append({pair for pair in made if pair is not None})
    for (children, A), pairs in zip(cases, found, strict=True):
        if any(found) or not faults:
            legal = s4(no_slip, children, A)
            if pairs != legal:
                example = (
                    _fault_of(min(pairs - legal), A)
                    if pairs - legal
                    else f"in {DRAWS} draws s4 never gave {min(legal - pairs)}, which is legal"
                )
                said = slips_behind(found, cases, s4, operator.eq)
                raise Mistake("\n".join([*said, *faults[:1], f"On {children}, {example}."]))
    if faults:
        raise Mistake(faults[0])


PARTS = [Part("family", check_family), Part("s2", check_s2), Part("s4", check_s4)]
