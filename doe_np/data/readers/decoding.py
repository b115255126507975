"""From a file to its bytes, and from those to text or a sheet. The text trainer shares this."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

from doe_np.data.readers.shapes import Account, Table
from doe_np.data.readers.workbooks import read_sheet
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError
from doe_np.support.files import PathLike

MOST_BYTES = 256 * 2**20  # some ten million edges
PACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ": lzma}
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
READ = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# A short file cannot tell these from each other, so they are only recognised, and then asked for.
REFUSED = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp850", "cp852", "cp857"]
REFUSED += ["cp866", "iso8859-9", "koi8-r", "mac-roman", "cp932", "euc-jp", "gb18030", "cp949"]
ACCENTED_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*")
BINARY = "it is a binary file and not text, unless --encoding can say otherwise"


def unpacked(stream: Any) -> Any:
    """Return a stream of what is in this one, which may be compressed."""
    found = (packer for mark, packer in PACKERS.items() if re.match(mark, stream.peek(16)))
    return packer.open(stream) if (packer := next(found, None)) else stream


def read_bytes(path: PathLike) -> bytes:
    if Path(path).is_dir():
        raise InputError("it is a folder; name a file in it")
    try:
        with Path(path).open("rb") as file:
            data: bytes = unpacked(file).read(MOST_BYTES + 1)
    except (*UNPACKING_ERRORS, ValueError) as error:
        reason = getattr(error, "strerror", None)
        raise InputError(reason or f"it is damaged or cut short: {error}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"it holds more than {MOST_BYTES >> 20} MB, which is the limit")
    return data


def encoding_of(data: bytes) -> str:
    """Return the encoding of these bytes, which is Unicode of some kind or Windows-1252."""
    # Plain ASCII words say nothing, and would drown the few that do.
    words = () if data.isascii() else islice(ACCENTED_WORD.finditer(data), 5000)
    if not (sample := data if b"\x00" in data[:1000] else b" ".join(word[0] for word in words)):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=READ + REFUSED, compat_names=False)["encoding"]
    if found is None:
        raise InputError(BINARY)
    if found.startswith("utf"):
        return found
    if re.search(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80", sample):
        return "utf-8"  # with a bad byte, which is then refused, and does not garble every accent
    if sample.decode(found, "replace") != sample.decode("cp1252", "replace"):  # é is in several
        raise InputError(f"it is not UTF-8, and may be {found} or cp1252; pass --encoding")
    return "cp1252"


def contents_of(data: bytes, encoding: str | None, account: Account) -> Table | str:
    """Return a workbook's cells; or else tidied text, whose lines end in a line feed alone."""
    if ours := re.match(rb"PK.{28}doe_np_(format|placer)", data, re.DOTALL):
        kind = "a trained model" if ours[1] == b"format" else "a saved placer"
        raise InputError(f"it is {kind}, where a hierarchy or a table was expected")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_sheet(data, MOST_BYTES, account)
    account.facts["encoding"] = encoding = encoding or encoding_of(data)
    try:
        text = io.TextIOWrapper(io.BytesIO(data.replace(b"\r\r\n", b"\n")), encoding).read()
    except (LookupError, TypeError):
        raise InputError(f"unknown encoding {encoding!r}; try cp1252, cp852 or shift_jis") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding.upper()}; see --encoding") from None
    text = tidy(text.removesuffix("\x1a"), trim=False)
    if re.search(r"[\x00-\x08\x0e-\x1a]", text) or not text.strip():
        raise InputError(BINARY if text.strip() else "it is empty")
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)  # copied from Markdown
    return fenced[1] + fenced[2] if fenced else text
