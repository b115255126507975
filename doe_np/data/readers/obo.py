"""OBO, the format of the Gene Ontology and its relatives, as text and as OBO Graphs JSON."""

import re
from collections import defaultdict
from itertools import zip_longest
from typing import Any

from doe_np.data.readers.headers import definition_text
from doe_np.data.readers.shapes import Account, Graph
from doe_np.graph.naming import tidy
from doe_np.graph.walks import reaches
from doe_np.support.errors import InputError

# A value ends at a {qualifier}, or at a comment after a space, unless a backslash protects it.
TRAILER = re.compile(r'\s!.*|(?<!\\)\{[\w:.#/ -]+=(?:"(?:\\.|[^"\\])*"|[^{}"])*\}\s*(!.*)?$')
ESCAPES = {"n": "\n", "t": "\t", "W": " "}
TAGS = r"^[ \t]*(id|name|def|alt_id|is_a|intersection_of|is_obsolete|relationship):(.*)"
# A definition is in quotes, and then come its sources in brackets. Some files leave either out.
QUOTED = re.compile(r'"((?:\\.|[^\\])*?)"\s*(?:[\[{!]|$)')
SOURCES = re.compile(r"\s\[[^][]*\]$")
DIRECTION = "each term is under those in its is_a lines"
Terms = dict[str, dict[str, list[str]]]  # for each id, the values of each tag


def parse_obo(text: str, account: Account) -> Graph:
    account.read_as("obo", DIRECTION)
    text = re.sub(r"(?<!\\)\\\n(?![\n\[]|\w+: )", "", text)  # a continued line
    parts = re.split(r"^[ \t]*\[(\w+)\][ \t]*(?:!.*)?$", text, flags=re.MULTILINE)
    terms: Terms = defaultdict(lambda: defaultdict(list))
    for kind, stanza in zip(parts[1::2], parts[2::2], strict=True):
        tags: dict[str, list[str]] = defaultdict(list)
        for tag, value in re.findall(TAGS, stanza, re.MULTILINE):
            if tag == "is_a" and re.search(r"\{.*\bgci_(relation|filler)\s*=", value):
                account.count("is_a lines that hold only on a condition, ignored", value.strip())
                continue
            plain = _bare_value(tag, value)
            if plain := tidy(re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[1]), plain)):
                tags[tag].append(plain)
        if kind != "Term":
            account.count("stanzas that are not terms, skipped", f"[{kind}] {''.join(tags['id'])}")
        elif len(tags["id"]) != 1:
            raise InputError(f"a [Term] needs one id, unlike this: {stanza.strip()[:80]!r}")
        else:
            for tag, values in tags.items():  # two stanzas with one id are one term
                terms[tags["id"][0]][tag] += values
    return _graph(dict(terms), account)


def _bare_value(tag: str, value: str) -> str:
    if tag == "def":
        quoted = QUOTED.match(value := value.strip())
        return quoted[1] if quoted else SOURCES.sub("", value).removeprefix('"')
    return TRAILER.sub("", value if tag == "name" else re.sub(r"(?<!\\)!", " !", value))


def parse_obo_graphs(graphs: list[Any], account: Account) -> Graph:
    account.read_as("json", DIRECTION, ", as OBO Graphs")
    terms: Terms = {}
    try:
        for node in (node for graph in graphs for node in graph.get("nodes") or []):
            tags = terms.setdefault(tidy(node["id"]), defaultdict(list))
            tags["name"] += filter(None, [tidy(node.get("lbl") or "")])
            meta = node.get("meta") or {}
            tags["is_obsolete"] += ["true"] * bool(meta.get("deprecated"))
            tags["def"] += [definition_text(meta.get("definition"))]
            if tidy(node.get("type") or "CLASS").upper() != "CLASS":
                account.count("nodes that are not classes, skipped", node["id"])
                del terms[tidy(node["id"])]
        for edge in (edge for graph in graphs for edge in graph.get("edges") or []):
            if re.fullmatch("is_a|.*subClassOf", edge["pred"]):
                child, parent = tidy(edge["sub"]), tidy(edge["obj"])
                terms.setdefault(child, defaultdict(list))["is_a"].append(parent)
            else:
                account.count("relationships other than is_a, ignored", edge["pred"])
        for axiom in (each for g in graphs for each in g.get("logicalDefinitionAxioms") or []):
            if (defined := tidy(axiom["definedClassId"])) in terms:
                terms[defined]["intersection_of"] += map(tidy, axiom.get("genusIds") or [])
    except (KeyError, TypeError, AttributeError):
        raise InputError(
            "OBO Graphs needs an id in a node, and sub, pred, obj in an edge"
        ) from None
    return _graph(terms, account)


def _graph(terms: Terms, account: Account) -> Graph:
    account.is_sure, graph = True, Graph()
    live = {id_: tags for id_, tags in terms.items() if "true" not in tags["is_obsolete"]}
    account.count("obsolete terms, dropped", *(id_ for id_ in terms if id_ not in live))
    main = {other: id_ for id_, tags in live.items() for other in tags["alt_id"]}
    main |= {id_: id_ for id_ in live}
    parents = {id_: [main.get(p, p) for p in tags["is_a"]] for id_, tags in live.items()}
    for id_, tags in live.items():
        for name, text in zip_longest(tags["name"] or [""], tags["def"], fillvalue=""):
            graph.declare(id_, id=id_, label=name, definition=text)
        account.count("relationships other than is_a, ignored", *tags["relationship"])
        # "A mammal that barks" is a mammal. That is news only if no is_a says so already.
        genera = [main.get(part, part) for part in tags["intersection_of"] if " " not in part]
        for parent in parents[id_] + [g for g in genera if not reaches(id_, g, parents)]:
            if parent in terms and parent not in live:
                account.count("edges to obsolete terms, dropped", f"{id_} -> {parent}")
            else:
                graph.join([(id_, parent)])
    return graph
