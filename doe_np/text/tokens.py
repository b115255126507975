"""From files to lower-case text, a piece at a time, so that a file of any size fits in memory."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from doe_np.data.readers.decoding import UNPACKING_ERRORS, encoding_of, unpacked
from doe_np.graph.vocabulary import folded
from doe_np.support.errors import InputError
from doe_np.support.files import about_file
from doe_np.support.progress import progress_bar

PIECE, LONGEST_ARTICLE = 1 << 20, 1 << 24  # in characters
SAMPLE_BYTES = 1 << 16
BINARY = "it is a binary file, or UTF-16 that needs --encoding"
NOT_TEXT = "{} is not {} text. Mend it, or name the encoding with --encoding, such as cp1252"
WIKI_TAG = re.compile(r'<doc id="[^\n]{0,2000}?">|</doc>')


def files_in(sources: Any) -> list[Path]:
    """These files, and those under these folders, as WikiExtractor leaves them."""
    is_one = isinstance(sources, str | bytes | io.IOBase) or not isinstance(sources, Iterable)
    files = []
    for source in [sources] if is_one else sources:
        with about_file(source):
            path = Path(source)
            if os.path.isdir(path):  # noqa: PTH112 (Path's raises if a name is too long)
                inside = (each.relative_to(path) for each in sorted(path.rglob("*")))
                shown = (each for each in inside if not any(p[0] == "." for p in each.parts))
                files += [path / each for each in shown if (path / each).is_file()]
            elif os.path.isfile(path):  # noqa: PTH113
                files.append(path)
            elif os.path.exists(path):  # noqa: PTH110
                raise InputError("the text is read twice, so it must be a file and not a pipe")
            elif isinstance(source, str) and " " in source and not path.suffix[1:]:
                raise InputError("there is no such file. If it is text, pass lists of its tokens")
            else:
                raise InputError("there is no such file")
    if not files:
        raise InputError("there are no files to read")
    return files


def pieces_of(files: list[Path], encoding: str | None, label: str | None) -> Iterator[str]:
    """The folded text, in parts that split no word. Each file ends with a line's end."""
    size = sum(path.stat().st_size for path in files)
    with progress_bar(label, size, "B", unit_scale=True, delay=1) as bar:
        for path in files:
            with about_file(path):
                done = 0
                for piece, place in _decoded(path, encoding):
                    # Line by line, because one rare accent sends a whole string the slow way.
                    yield "\n".join(map(folded, WIKI_TAG.sub("\n", piece).split("\n")))
                    bar.update(place - done)
                    done = place
            yield "\n"


def _decoded(path: Path, encoding: str | None) -> Iterator[tuple[str, int]]:
    try:
        with path.open("rb") as raw, _as_text(raw, encoding) as text:
            for piece in _split(text, encoding or text.encoding.upper()):
                if "\x00" in piece:
                    raise InputError(BINARY)
                yield piece, raw.tell()
    except UnicodeError:
        raise InputError(NOT_TEXT.format("it", encoding or "UTF-16")) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UNPACKING_ERRORS as error:
        reason = getattr(error, "strerror", None)
        raise InputError(reason or f"it is damaged or cut short: {error}") from None


def _as_text(raw: Any, encoding: str | None) -> io.TextIOWrapper:
    start = raw.peek(16)
    if start.startswith((b"PK\x03\x04", b"%PDF-")):
        kind = "a PDF" if start.startswith(b"%") else "a zip archive or an Office document"
        raise InputError(f"it is {kind}; take the plain text out of it first")
    stream = io.BufferedReader(unpacked(raw), SAMPLE_BYTES)
    # The start decides, cut at a whole letter. A later byte that does not fit is an error.
    start = stream.peek(SAMPLE_BYTES)
    start = start[: len(start) // 4 * 4] if b"\x00" in start else start.rpartition(b" ")[0]
    # A byte that cannot be read becomes half a surrogate, so that its line can be found.
    return io.TextIOWrapper(stream, encoding or encoding_of(start), "surrogateescape")


def _split(text: IO[str], encoding: str) -> Iterator[str]:
    lines = 0

    def checked(piece: str) -> str:
        nonlocal lines
        try:
            piece.encode()
        except UnicodeEncodeError as error:
            line = lines + piece.count("\n", 0, error.start) + 1
            raise InputError(NOT_TEXT.format(f"line {line:,}", encoding)) from None
        lines += piece.count("\n")
        return piece

    left = text.readline(LONGEST_ARTICLE).removeprefix("\ufeff")
    if left.startswith("<mediawiki"):
        raise InputError("it is Wikipedia's own XML; take the text out of it with WikiExtractor")
    if re.match(r'\{ *"|\[ *\{|[\[{]\s*$', left):  # WikiExtractor's --json: an article a line
        while left:
            yield _article(checked(left))
            left = text.readline(LONGEST_ARTICLE)
    while left := left + text.read(max(PIECE - len(left), 0)):
        # At a line's end if there is one, because a <doc> line must stay whole.
        places = (left.rfind(mark, PIECE // 2, PIECE) + 1 for mark in "\n \t")
        cut = next(filter(None, places), PIECE) if len(left) >= PIECE else PIECE
        yield checked(left[:cut])
        left = left[cut:]


def _article(line: str) -> str:
    try:
        return json.loads(line)["text"] + "\n" if line.strip() else ""
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f'JSON needs an object with a "text" on each line; got {line[:60]!r}'
        ) from None
