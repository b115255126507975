"""New names to place in a hierarchy, and definitions that are kept in a file of their own."""

import warnings
from collections import Counter

from doe_np.data.readers.decoding import contents_of, read_bytes
from doe_np.data.readers.glossaries import Entry, read_entries
from doe_np.data.readers.shapes import Account
from doe_np.support.errors import InputError, InputWarning
from doe_np.support.files import PathLike, about_file


def read_names(path: PathLike, encoding: str | None = None) -> tuple[list[str], dict[str, str]]:
    """The names in the file's order, and the definitions of those that have one."""
    account, texts = Account(), dict[str, str]()
    with about_file(path):
        for entry in _entries(path, encoding, account, needs_definitions=False):
            if entry.name in texts:
                account.count("repeated names, each kept once", entry.name)
            texts[entry.name] = texts.get(entry.name) or entry.definition
        if not texts:
            raise InputError("it has no names in it")
    _warn(path, account)
    return list(texts), {name: text for name, text in texts.items() if text}


def read_definitions(path: PathLike, encoding: str | None = None) -> dict[str, str]:
    """From each name to its text. An id stands in for a name that is missing or shared."""
    account, texts = Account(), dict[str, str]()
    with about_file(path):
        entries = _entries(path, encoding, account, needs_definitions=True)
        uses = Counter(name for name, _ in {(entry.name, entry.id) for entry in entries})
        for _, name, text, id_ in entries:
            key = name if name and uses[name] == 1 else id_ or name
            if not text:
                account.count("entries with no definition, skipped", key)
            elif texts.setdefault(key, text) != text:
                account.count("names with a second definition, which is ignored", key)
        if not texts:
            raise InputError("it has no definitions in it")
    _warn(path, account)
    return texts


def _entries(
    path: PathLike, encoding: str | None, account: Account, needs_definitions: bool
) -> list[Entry]:
    named = []
    for entry in read_entries(
        contents_of(read_bytes(path), encoding, account), needs_definitions, account
    ):
        if entry.name or entry.id:
            named.append(entry)
        elif entry.definition:
            raise InputError(
                f"line {entry.line} has a definition and no name: {entry.definition[:80]!r}. Give "
                "it a name, or take it out"
            )
        else:
            account.count("rows with no name, skipped", f"line {entry.line}")
    return named


def _warn(path: PathLike, account: Account) -> None:
    for note in account.notes():
        warnings.warn(f"{path}: {note}", InputWarning, stacklevel=3)
