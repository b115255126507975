"""Step one: which format a file shows, and so which parser gets it. None is a last resort."""

import re

from doe_np.data.readers import delimited, documents, obo, outlines, paths, records
from doe_np.data.readers.decoding import contents_of
from doe_np.data.readers.headers import columns_named
from doe_np.data.readers.networks import parse_network
from doe_np.data.readers.phylogenies import parse_phylogeny
from doe_np.data.readers.shapes import Account, Shape, Table
from doe_np.support.errors import InputError

TABLES = ("edges", "ids", "codes", "row-numbers", "children", "parents")
LAYOUTS = (*TABLES, "paths", "outline", "json", "obo", "rdf", "newick", "graph")
XML = re.compile(rb"[\s\xef\xbb\xbf\xfe\xff]*<(\?xml|!DOC|!--[\s\S]*xmlns|graphml|[\w:]+\s+xmlns)")
TERM = r"(<[^\s<>]+>|_:\w+)"
SIGNATURES = {  # how each format starts, after any comments
    "obo": r"(?s:.*?)^[ \t]*\[Term\][ \t]*(!.*)?$",
    "rdf": rf"@prefix |@base |(?i:PREFIX [\w.-]*: *<|BASE <)|{TERM}\s+(a|{TERM})[ \t]+\S.*[.,;]\s",
    "json": documents.JSON.pattern,
    "newick": r"(?i:#NEXUS)|(\[[^][]*\]\s*)*\([^()]*[,(](?s:.*)\)[^()]*;\s*(\[[^][]*\]\s*)*\Z",
    "dot": r'(?i:(strict\s+)?(di)?graph)\b\s*("[^"\n]*"|[\w.]+)?\s*\{',
    "gml": r"((?i:Creator|Version)\s.*\s+)*graph\s*\[",
    "edgelist": r"([^\s{]+ [^\s{]+ |[^\t\n]+\t[^\t\n]+\t)\{('.*)?\}$",
    "ncbi": r"\d+\t\|\t.*\t\|",
    "OWL in another syntax": r"(Prefix|Ontology) ?(\(|: +[\w<:]\S*[:>])",
    "Mermaid": r"(%%.*\s+)*((graph|flowchart) +(T[DB]|BT|LR|RL)\b|(flowchart|mindmap) *$)",
}
SAVE_IT = "Save it as RDF/XML or Turtle if it is an ontology, or as CSV with child and parent"
COMMENTS = re.compile(r"\s*((#(?!(?i:NEXUS))|//).*\n\s*|/\*(?s:.*?)\*/\s*)*")


def parse(data: bytes, encoding: str | None, account: Account) -> Shape:
    layout = account.options.layout
    if layout in (None, "rdf", "graph") and XML.match(data[:200_000].replace(b"\x00", b"")):
        return _parse_xml(data, encoding, account)
    if isinstance(text := contents_of(data, encoding, account), Table):
        return text
    start = COMMENTS.match(text).end()  # type: ignore[union-attr]
    shown = (kind for kind, mark in SIGNATURES.items() if re.compile(mark, re.M).match(text, start))
    found = next(shown, None)
    if found == "ncbi" and not account.options.delimiter:
        return documents.parse_ncbi_dump(text, () if account.options.columns else ("id", "parent"))
    is_told = layout not in (None, "graph") and (found != "json" or layout == "outline")
    kind = layout if is_told else found
    if kind == "json":
        return _parse_json(text, account)
    if kind in ("dot", "gml", "edgelist"):
        return parse_network(text, kind, account)
    if kind in ("obo", "newick"):
        return (obo.parse_obo if kind == "obo" else parse_phylogeny)(text, account)
    if kind == "rdf":
        return _parse_rdf(text, "turtle", account)
    if kind in SIGNATURES or layout == "graph":
        raise InputError(f"it is {kind or 'some other graph'}, which is not read. {SAVE_IT}")
    return _parse_lines(text, account)


def _parse_xml(data: bytes, encoding: str | None, account: Account) -> Shape:
    """An XML parser gets the bytes, since it reads the encoding that they declare."""
    if encoding or data.startswith((b"\xff\xfe", b"\xfe\xff")):  # which overrule that
        text = str(contents_of(data, encoding, account))
        data = re.sub(r"\A\s*<\?xml.*?\?>", "", text).encode()
    if re.search(rb"<!ENTITY[^<>\"']+\s(SYSTEM|PUBLIC)\s", data.replace(b"\x00", b"")):
        raise InputError("an ENTITY in it names another file, and no other file is read")
    if kind := re.search(rb"<(graphml|gexf)\b", start := data[:200_000]):
        return parse_network(data.lstrip(), kind[1].decode(), account)
    if b"rdf-syntax-ns#" not in start or b"<Declaration" in start:
        raise InputError(f"it is XML that is not RDF or GraphML. {SAVE_IT}")
    return _parse_rdf(data.lstrip(), "xml", account)


def _parse_rdf(source: str | bytes, syntax: str, account: Account) -> Shape:
    from doe_np.data.readers.rdf import parse_rdf  # which needs an extra

    return parse_rdf(source, syntax, account)


def _parse_json(text: str, account: Account) -> Shape:
    value = documents.parse_json(text)
    if account.options.layout != "json" and re.search(r'"@(context|graph|id)"\s*:', text):
        has_order = re.search(r"\w[:#](broader|narrower|subClassOf)|@vocab", text)
        if (remote := documents.remote_context(value)) and re.search(r'"@graph"\s*:', text):
            raise InputError(f"its context, {remote!r:.100}, is never fetched; paste it in")
        if has_order and not remote:
            return _parse_rdf(text, "json-ld", account)
    return records.shape_of_document(value, "json", account)


def _parse_lines(text: str, account: Account) -> Shape:
    """A table, YAML, an outline or paths. Cells may hold anything, so a table is tried first."""
    options, rows = account.options, delimited.first_records(text)
    mark, layout = options.delimiter or delimited.find_delimiter(text), options.layout
    titled = mark and next(filter(None, (columns_named(r.split(mark)) for r in rows[:10])), None)
    has_cells = bool(mark and _has_cells(rows, mark))
    is_told = layout or options.columns or options.delimiter or options.header
    if not (is_told or titled or has_cells):
        layout = _layout_of_lines(text)
    elif options.columns or (titled and titled.are_levels) or (has_cells and not options.delimiter):
        layout = None  # paths or an outline in the cells of a table
    if layout == "paths":
        return paths.parse_paths(text, account)
    if layout == "outline":
        is_plain = not (options.header or outlines.is_markdown(delimited.start_of(text)))
        value = is_plain and documents.parse_yaml(text)
        if value:
            return records.shape_of_document(value, "outline", account)
        return outlines.parse_outline(text, account)
    mark = mark if mark and layout != "spaces" else " "
    account.facts["delimiter"] = delimited.DELIMITERS.get(mark, mark)
    # Between spaces, a comment's words would be cells.
    return delimited.split_rows(re.sub(r"(?m)^#+ .*", "#", text) if mark == " " else text, mark)


def _has_cells(rows: list[str], mark: str) -> bool:
    """Whether nearly every row is split, and by a mark that is no punctuation or indent."""
    if mark == "\t":
        return sum(bool(re.search(r"[^-*+.)\s]\t+\S", row)) for row in rows) > len(rows) / 3
    starts = [paths.NUMBERED.sub(r"\2", row).partition(" > ") for row in rows]
    if {root for root, step, _ in starts if step} & {root for root, step, _ in starts if not step}:
        return False  # a whole line is the root of a path
    is_split = re.compile(rf"(?! |--|[-*+] ).*{re.escape(mark)}(\S|$)").match
    return sum(map(bool, map(is_split, rows[1:] or rows))) > 0.9 * len(rows[1:] or rows)


def _layout_of_lines(text: str) -> str:
    start = delimited.start_of(text)
    lines = [line for _, line in delimited.lines_of(start, Account())]
    is_marked = outlines.is_markdown(start) or outlines.is_marked(lines)
    if is_marked or documents.has_yaml_records(start):
        return "outline"
    if not lines:
        raise InputError("it has only comments in it")
    if paths.are_paths(lines, " > "):
        return "paths"
    if outlines.is_indented(lines):
        return "outline"
    if paths.are_paths(lines, ">"):
        return "paths"
    advice = paths.path_advice(lines) or "For a parent and its children, pass --layout children"
    mark, widths = delimited.find_delimiter(text), [len(x.split()) for x in lines[1:] or lines]
    if outlines.is_keyed(lines):
        advice = "If a parent comes before the colon and its children after, pass --layout outline"
    elif mark and sum(mark in line for line in lines) >= len(lines) / 2:
        return "table"
    elif widths.count(2) > 0.9 * len(widths) or widths.count(3) == len(widths) > 1:
        return "spaces"
    raise InputError(
        f"cannot tell its layout from lines such as {lines[len(lines) // 2][:60]!r}. "
        f"{advice}. If each is an edge, name the mark with --delimiter"
    )
