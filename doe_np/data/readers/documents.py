"""JSON and YAML, parsed into lists, mappings and text. A number stays as it is written."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

from doe_np.data.readers.shapes import Table, table_of
from doe_np.support.errors import InputError

MOST_NESTING = 200  # parsers recurse, and this is within their reach on every version of Python
TOO_DEEP = "it nests more than {} levels deep, which is the limit; a list of edges has no limit"
JSON = re.compile(r'\s*(\[\s*([\[{"]|\]\s*\Z|\Z|/[/*])|\{\s*("|\}\s*\Z|\Z|/[/*]))')
RECORD = re.compile(r"^[ -]*(name|id|label|title|child): +\S", re.MULTILINE)
LINK = re.compile(r"^[ -]*(children|parent\w*|broader|narrower):", re.MULTILINE)
# Records by their shape, whatever their keys: a list whose items each start with two fields.
TWO_FIELDS = re.compile(r"^( *)- (\w+): +\S.*\n\1  (\w+):", re.MULTILINE)


def check_nesting(brackets: list[str], most: int = MOST_NESTING, each_level: int = 1) -> None:
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in brackets if bracket)
    if max(depths, default=0) > each_level * (most + 1):
        raise InputError(TOO_DEEP.format(most))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"one object has the key {key!r} twice, so one would be lost")
    return record


def parse_json(text: str) -> Any:
    check_nesting(re.findall(r'"[^"\\]*(?:\\.[^"\\]*)*"?|([][{}])', text), each_level=2)
    decoder = json.JSONDecoder(
        object_pairs_hook=_without_repeats, parse_int=str, parse_float=str, parse_constant=str
    )
    values, end = [], 0
    try:
        while start := re.compile(r"\S").search(text, end):  # JSON Lines has one value on each line
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        is_comment = text.startswith(("//", "/*", "#"), error.pos)
        cause = "JSON has no comments, so take this one out" if is_comment else error.msg
        raise InputError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {cause}"
        ) from None
    return values[0] if len(values) == 1 else values


def parse_ncbi_dump(text: str, header: tuple[str, ...]) -> Table:
    """Keep only the first few cells, since NCBI's files have millions of rows."""
    rows = (map(str.strip, line.split("\t|", 4)[: len(header) or 4]) for line in text.split("\n"))
    return table_of(chain([header], rows) if header else rows)


def remote_context(value: Any) -> str | None:
    """The address of a JSON-LD context that is kept elsewhere. rdflib would fetch it."""
    waiting = [(value, False)]
    for each, is_context in waiting:  # the list grows as we go
        if isinstance(each, dict):
            waiting += [(held, key in ("@context", "@import")) for key, held in each.items()]
        elif isinstance(each, list):
            waiting += [(item, is_context) for item in each]
        elif is_context and isinstance(each, str):
            return each
    return None


def has_yaml_records(text: str) -> bool:
    fields = TWO_FIELDS.findall(text)
    return bool(RECORD.search(text) and LINK.search(text)) or len(set(fields)) < len(fields)


def parse_yaml(text: str) -> Any:
    """None if it is not YAML. Many outlines have colons, and are not."""
    has_records = has_yaml_records(text)
    has_keys = re.search(r":( +([\[{#].*|null|Null|NULL|~))? *$", text[:200_000], re.MULTILINE)
    if not has_records and (not has_keys or re.search(r"(?m)^ *\(?\w+[.)] .*:$", text)):
        return None
    import yaml

    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        starts = (each for each in events if isinstance(each, yaml.NodeEvent))
        values = [_value(first, events, has_records) for first in starts]  # one for each document
    except (yaml.YAMLError, InputError) as error:
        if has_records or re.search("limit|alias", str(error)):
            raise InputError(f"it cannot be read as YAML: {' '.join(str(error).split())}") from None
        return None
    tops = [each for v in values for each in (v.values() if isinstance(v, dict) else [v])]
    if not has_records and not any(isinstance(each, list | dict) for each in tops):
        return None
    return values[0] if len(values) == 1 else values


def _value(
    event: Any, events: Iterator[Any], has_records: bool, depth: int = 0, is_item: bool = False
) -> Any:
    """Made from the parser's events, since its loaders drop a repeated key and expand aliases."""
    kind, line = type(event).__name__, event.start_mark.line + 1
    if depth > 2 * MOST_NESTING + 2:
        raise InputError(TOO_DEEP.format(MOST_NESTING))
    if kind == "AliasEvent" or (event.anchor and event.anchor.startswith("id0")):
        raise InputError(f"line {line} has an anchor or an alias; write the concept out in full")
    if kind == "ScalarEvent":
        # A record's long field may be wrapped. In an outline, the next line is another name.
        runs_on = not event.style and event.end_mark.line >= line and (is_item or not has_records)
        if event.tag or event.anchor or runs_on:
            raise InputError(f"the name on line {line} needs quotes")
        nulls = () if is_item else ("null", "Null", "NULL")  # in a list, these are names
        is_nothing = not event.style and event.value in ("", "~", *nulls)
        return None if is_nothing else event.value
    is_list, parts, last_line = kind == "SequenceStartEvent", list[Any](), line
    while not type(part := next(events)).__name__.endswith("EndEvent"):
        is_key = not is_list and len(parts) % 2 == 0
        parts.append(_value(part, events, has_records, depth + 1, is_list or is_key))
        if is_key and not isinstance(parts[-1], str):
            raise InputError(f"a key on line {last_line} is not a name")
        is_text = not is_list and not is_key and isinstance(parts[-1], str)
        if is_text and part.start_mark.line >= last_line and not part.style:
            raise InputError(f"the value on line {last_line + 1} needs quotes, or a dash")
        last_line = part.start_mark.line + 1
    if is_list:
        return parts
    is_pair = is_item and len(parts) == 2 and isinstance(parts[1], str)
    if is_pair and not RECORD.match(": ".join(parts)):
        return ": ".join(parts)  # such as "- Alien: Resurrection"
    return _without_repeats(list(zip(parts[::2], parts[1::2], strict=True)))
