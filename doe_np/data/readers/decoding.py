"""From a file's bytes to its text: unpacking, encodings, and files that are no hierarchy at all."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from doe_np.support.errors import InputError
from doe_np.support.files import PathLike

MOST_BYTES = 256 * 2**20  # some ten million edges
PACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark is the start of this one
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
SAVE_AS_CSV = "open it in your spreadsheet program, and use Save As with the type CSV UTF-8"
RDF = (
    r"\s*(<\?xml|<rdf:|<Ontology|@prefix |@base |PREFIX \w*:|Prefix ?[(:]|Ontology\("
    r"|<\S+> <\S+> .*\.)"
)
# Other code pages decode as Windows-1252 without an error, but give these: a symbol inside a word,
# a capital with an accent after a small letter, or a run of accents.
GARBLED = re.compile(
    r"[A-Za-z][\x80-\x9f\xa1-\xac\xaf\xb1\xb6\xb8\xbc-\xbe\xf7\u0192\u02c6\u02dc\u201a\u201e"
    r"\u2020\u2021\u2030][A-Za-z]|[a-z][\xc0-\xd6\xd8-\xde]|[^\x00-\x7f]{4}|[\xc2\xc3][\x80-\xbf]"
)


class Text(NamedTuple):
    text: str
    encoding: str
    doubt: str | None = None  # a warning, if the encoding was a guess


def read_text(path: PathLike, encoding: str | None = None) -> Text:
    """The text, with every line ending in "\\n" alone. Messages do not name the file."""
    data = _unpacked(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        if b"doe_np_format" in data[:200]:
            raise InputError("it is a trained model, where a hierarchy or a table was expected")
        raise InputError(f"it is a workbook or a zip archive; unzip it, or {SAVE_AS_CSV}")
    decoded = _decoded(data, encoding)
    text = decoded.text.removeprefix("\ufeff").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"[\x00-\x08\x0e-\x1a]", text):
        raise InputError("it is a binary file and not text, unless --encoding can say otherwise")
    if not text.strip():
        raise InputError("it is empty")
    if re.match(RDF, re.sub(r"\A(\s*#.*\n)+", "", text[:10_000])):
        raise InputError(
            "it is OWL, RDF or other XML. Export it as OBO, with Protege's Save As or with "
            "`robot convert`, or as a CSV file with the columns child and parent"
        )
    return decoded._replace(text=text)


def _unpacked(path: PathLike) -> bytes:
    if Path(path).is_dir():
        raise InputError("it is a folder; name a file in it")
    try:
        with Path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None
    for mark, unpack in PACKERS.items():
        if re.match(mark, data) and len(data) <= MOST_BYTES:
            try:
                with unpack(io.BytesIO(data)) as file:
                    data = file.read(MOST_BYTES + 1)
            except UNPACKING_ERRORS as error:
                raise InputError(
                    f"it is compressed, and is damaged or cut short: {error}"
                ) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"it holds more than {MOST_BYTES >> 20} MB, which is the limit")
    return data


def _decoded(data: bytes, encoding: str | None) -> Text:
    known = encoding or next((name for mark, name in MARKS.items() if data.startswith(mark)), None)
    if known is None and (zeros := data[:4000].count(0)) > len(data[:4000]) / 4:
        is_odd = data[1:4000:2].count(0) > zeros / 2
        known = "utf-16-le" if is_odd else "utf-16-be"
    try:
        return Text(data.decode(known or "utf-8"), known or "utf-8")
    except (LookupError, TypeError):
        raise InputError(f"unknown encoding {encoding!r}; try cp1252, cp852 or shift_jis") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
    text = data.decode("cp1252", "replace")
    if not encoding and "\x00" in text and not data.startswith(tuple(MARKS)):
        raise InputError("it is a binary file and not text")
    if known or "\ufffd" in text or GARBLED.search(text):
        raise InputError(
            f"line {line} is not {known or 'UTF-8'}; name the file's encoding with --encoding, "
            "such as cp1252, cp852, cp1251 or shift_jis"
        )
    sample = re.findall(r"\w*[^\x00-\x7f]\w*", text.split("\n")[line - 1])[0]
    doubt = (
        f"It is not UTF-8, and was read as Windows-1252. If {sample!r} looks wrong, pass --encoding"
    )
    return Text(text, "cp1252", doubt)
