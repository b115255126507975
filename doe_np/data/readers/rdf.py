"""SKOS, OWL and RDFS, through rdflib: Turtle, N-Triples, RDF/XML and JSON-LD."""

import io
import logging
import re
from collections import defaultdict
from typing import Any

from doe_np.data.readers.headers import definition_text
from doe_np.data.readers.shapes import Account, Graph
from doe_np.graph.naming import tidy
from doe_np.graph.walks import reaches
from doe_np.support.errors import InputError, needs_extra, parsing
from doe_np.support.progress import progress_bar

with needs_extra("formats", "reading RDF"):
    import rdflib
    from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SDO, SKOS, Literal, URIRef
    from rdflib.parser import InputSource
    from rdflib.store import Store

XL = "http://www.w3.org/2008/05/skos-xl#"
XL_LABEL, XL_FORM = URIRef(f"{XL}prefLabel"), URIRef(f"{XL}literalForm")
NAMES = [SKOS.prefLabel, XL_LABEL, RDFS.label, SDO.name, URIRef("http://schema.org/name")]
NAMES += [DCTERMS.title, DC.title]
# The best first.
DEFINITIONS = [SKOS.definition, URIRef("http://purl.obolibrary.org/obo/IAO_0000115")]
DEFINITIONS += [SKOS.scopeNote, DCTERMS.description, DC.description, RDFS.comment]
KINDS = {SKOS.Concept, OWL.Class, RDFS.Class}
WANTED = {*NAMES, *DEFINITIONS, XL_FORM, RDF.value, RDF.type, RDF.first, RDF.rest}
WANTED |= {OWL.deprecated, OWL.imports, OWL.equivalentClass, OWL.intersectionOf}
# By the end of the address, since ISO 25964 and the Getty each have their own broaderGeneric.
ORDER = re.compile(
    r".*[#/](subClassOf|(broader|narrower)(|Generic|Instantial|Transitive|Partitive))"
)
Said = dict[Any, list[tuple[Any, Any]]]  # for each predicate, its subjects and objects


class _Sieve(Store):
    """Keeps only the statements that we read, in the file's order. A whole graph is far larger."""

    context_aware = graph_aware = True

    def __init__(self, bar: Any) -> None:
        super().__init__()
        self.bar, self.said = bar, defaultdict[Any, Any](list)

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.bar.update()
        if triple[1] in WANTED or ORDER.fullmatch(triple[1]):
            self.said[triple[1]].append((triple[0], triple[2]))

    def add_graph(self, graph: Any) -> None:
        return


def parse_rdf(source: str | bytes, syntax: str, account: Account) -> Graph:
    account.read_as("rdf", "by broader, narrower and subClassOf", f", as {syntax}", is_sure=True)
    links, graph = _links(said := _statements(source, syntax), account), Graph()
    account.count("imports, which are not fetched", *(str(other) for _, other in said[OWL.imports]))
    retired = {node for node, value in said[OWL.deprecated] if str(value) in ("true", "1")}
    retired |= {node for node, kind in said[RDF.type] if kind == OWL.DeprecatedClass}
    retired |= {OWL.Thing, OWL.Nothing}
    nodes = [node for node, kind in said[RDF.type] if kind in KINDS]
    nodes = list(dict.fromkeys(nodes + [node for link in links for node in link]))
    dropped = (str(node) for node in nodes if node in retired)
    account.count("deprecated concepts, owl:Thing and owl:Nothing, dropped", *dropped)
    concepts = dict.fromkeys(n for n in nodes if isinstance(n, URIRef) and n not in retired)
    labels = _labels(concepts, said, account.options.language, account)
    tags = {node: tag for node, (tag, _) in labels.items()}
    definitions = _definitions(tags, said, account.options.language)
    for node, (_, label) in labels.items():
        graph.declare(str(node), id=str(node), label=label, definition=definitions.get(node, ""))
    blank = (str(link[0]) for link in links if not all(isinstance(end, URIRef) for end in link))
    account.count("links to restrictions, or to anything else with no address, ignored", *blank)
    edges = ((str(f), str(g)) for f, g in links if f in concepts and g in concepts)
    return graph.join(dict.fromkeys(edges))


def _links(said: Said, account: Account) -> list[tuple[Any, Any]]:
    """Return (child, parent) for each statement that puts one node under another."""
    by_kind = defaultdict[str, list[Any]](list)
    for match in filter(None, map(ORDER.fullmatch, list(said))):
        pairs = said[match.string]
        by_kind[match[3] or ""] += [(g, f) if match[2] == "narrower" else (f, g) for f, g in pairs]
    account.count("links to a whole, ignored", *(str(part) for part, _ in by_kind["Partitive"]))
    links = by_kind[""] + by_kind["Generic"] + by_kind["Instantial"]
    # A class that is an intersection, or is under one, is under each class in it.
    lists, firsts, rests = (dict(said[each]) for each in (OWL.intersectionOf, RDF.first, RDF.rest))
    same = [pair for f, g in said[OWL.equivalentClass] for pair in ((f, g), (g, f))]
    waiting = [*links, *same, *((node, node) for node in lists)]
    for child, whole in waiting:  # the list grows as we go
        is_open = isinstance(child, URIRef) and (whole == child or not isinstance(whole, URIRef))
        item = lists.get(whole) if is_open else None
        while item in firsts:  # each is taken out as it is read, so a loop cannot go on for ever
            member, item = firsts.pop(item), rests.get(item)
            (links if isinstance(member, URIRef) else waiting).append((child, member))
    parents = defaultdict(list)
    for child, parent in links:
        parents[child].append(parent)
    # Many files spell out all that is implied, and only the rest is news.
    return links + [(f, g) for f, g in by_kind["Transitive"] if not reaches(f, g, parents)]


def _statements(source: str | bytes, syntax: str) -> Said:
    log = logging.getLogger("rdflib")
    level = log.level
    log.setLevel(logging.ERROR)  # it prints a traceback for each date that it cannot read
    data = source.encode() if isinstance(source, str) else source
    (stream := InputSource()).setByteStream(io.BytesIO(data))  # or XML's encoding is ignored
    bar = progress_bar("reading", None, " statements", delay=2)
    try:
        with parsing(f"it is not valid RDF as {syntax}"), bar:
            graph = rdflib.Graph(sieve := _Sieve(bar), bind_namespaces="none")
            graph.parse(stream, publicID="file:///", format=syntax)
    finally:
        log.setLevel(level)
    return sieve.said


def _labels(
    concepts: Any, said: Any, language: str | None, account: Account
) -> dict[Any, tuple[str, str]]:
    """Each concept's best label, after the tag of its language."""
    wanted, forms = (language or "en").lower(), dict(said[XL_FORM])
    choices, languages = defaultdict(list), set()
    for rank, kind in enumerate(NAMES):
        for node, value in said[kind]:
            if node in concepts and isinstance(label := forms.get(value, value), Literal):
                tag = (label.language or "").lower()
                languages.add(tag)
                fits = [tag == wanted, tag.startswith(f"{wanted}-"), not tag, tag[:2] == "en", True]
                choices[node].append((fits.index(True), rank, tag, tidy(str(label))))
    if language and not any(min(each)[0] < 2 for each in choices.values()):
        raise InputError(
            f"it has no labels in {language!r}; its languages are "
            + (", ".join(sorted(languages - {""})) or "not marked")
        )
    labels = {}
    for node in concepts:
        end = re.split("[#/]", node.strip("/"))[-1]
        fit, _, tag, text = min(choices[node], default=(5, 0, "", end))
        labels[node] = tag, text
        if fit == 5:
            account.count("concepts with no label, named by the end of their address", str(node))
        elif fit > 2:
            account.count(f"concepts with no label in {wanted!r} (see --language)", text)
    return labels


def _definitions(label_tags: dict[Any, str], said: Said, language: str | None) -> dict[Any, str]:
    """In the chosen language, or in none, or in that of the concept's label. Never in another."""
    wanted, notes = (language or "en").lower(), dict(said[RDF.value])  # a note may be a node
    choices = defaultdict(list)
    for rank, kind in enumerate(DEFINITIONS):
        for node, value in said[kind]:
            if node in label_tags and isinstance(note := notes.get(value, value), Literal):
                tag = (note.language or "").lower()
                is_wanted = f"{tag}-".startswith(f"{wanted}-") or not (tag or language)
                text = definition_text(str(note))
                if text and (is_wanted or tag in ("", label_tags[node])):
                    choices[node].append((not is_wanted, rank, tag != wanted, text))
    return {node: min(found)[-1] for node, found in choices.items()}
