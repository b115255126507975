"""OBO, the text format of the Gene Ontology and its relatives. Only `is_a` makes an edge."""

import re
from collections import defaultdict

from doe_np.data.readers.draft import Draft
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError

# A value ends at a comment or a {qualifier}, each after a space, unless a backslash protects it.
TRAILER = re.compile(r"\s+(!.*|\{[^{}]*=[^{}]*\}\s*(!.*)?)$")
ESCAPES = {"n": "\n", "t": "\t", "W": " "}


def read_obo(text: str, draft: Draft) -> None:
    draft.facts |= {"layout": "obo", "direction": "each term is under those in its is_a lines"}
    links, obsolete = [], set()
    parts = re.split(r"^[ \t]*\[(\w+)\][ \t]*$", text, flags=re.MULTILINE)
    for kind, stanza in zip(parts[1::2], parts[2::2], strict=True):
        tags: dict[str, list[str]] = defaultdict(list)
        for tag, value in re.findall(r"^[ \t]*(\w+):(.*)", stanza, re.MULTILINE):
            if tag in ("id", "name", "is_a", "is_obsolete", "relationship"):
                plain = re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[1]), TRAILER.sub("", value))
                tags[tag] += filter(None, [tidy(plain)])
        if kind != "Term":
            draft.count("stanzas that are not terms, skipped", f"[{kind}] {''.join(tags['id'])}")
            continue
        if len(tags["id"]) != 1:
            raise InputError(
                f"a [Term] needs one id, and this has {len(tags['id'])}: {stanza.strip()[:80]!r}"
            )
        (id_,) = tags["id"]
        if tags["is_obsolete"] == ["true"]:
            draft.count("obsolete terms, dropped", id_)
            obsolete.add(id_)
            continue
        draft.concept(id_, id=id_, label=next(iter(tags["name"]), ""))
        links += [(id_, parent) for parent in tags["is_a"]]
        for relationship in tags["relationship"]:
            draft.count("relationships other than is_a, ignored", f"{id_} {relationship}")
    for child, parent in links:
        if parent in obsolete:
            draft.count("edges to obsolete terms, dropped", f"{child} -> {parent}")
    draft.edges_by_id(link for link in links if link[1] not in obsolete)
