"""Take documents out of the library, by id or by what they were added as."""

from collections.abc import Sequence

from search.ingest.items import is_web_address, path_of, real_path, web_item
from search.library.documents import remove as remove_rows
from search.library.models import Document

SAMPLES_STAY = "The sample notes are put back at every start. Set TERMULA_SAMPLES=off to be rid of them."
_A_TRANSACTION = 50  # so that other writers get their turn


def remove(documents: Sequence[int]) -> None:
    for start in range(0, len(documents), _A_TRANSACTION):
        remove_rows(list(documents[start : start + _A_TRANSACTION]))


def remove_at(target: str) -> list[str]:
    """Returns the addresses. Raises ValueError."""
    if not (documents := documents_at(target)):
        raise ValueError("The library holds nothing from there.")
    remove(list(documents))
    return list(documents.values())


def documents_at(target: str) -> dict[int, str]:
    """The addresses, by id, of a file, a folder's files, an archive's messages or a page, though they be gone.

    A final * stands for any ending. Raises ValueError.
    """
    if target.startswith("sample:"):
        raise ValueError(SAMPLES_STAY)
    named = target.removesuffix("*")
    url = _address_of(named)
    if named != target:
        beginnings: tuple[str, ...] = (f"{url.removesuffix('/')}/" if named.endswith("/") else url,)
    else:
        beginnings = (f"{url}#", f"{url.removesuffix('/')}/") if url.startswith("file:") else (f"{url}#",)
    # SQLite's startswith ignores letter case, and file names do not.
    likely = Document.objects.filter(url__startswith=url) | Document.objects.filter(url=target)
    rows = likely.order_by("pk").values_list("pk", "url")
    return {pk: found for pk, found in rows if found in (url, target) or found.startswith(beginnings)}


def _address_of(target: str) -> str:
    if is_web_address(target):
        item = web_item(target)
        if item.problem:
            raise ValueError(item.problem)
        url = item.url
    elif target.startswith(("upload:", "zim:")):
        return target
    else:
        url = real_path(path_of(target)).as_uri()
    # The address of one message must not stand for its whole archive.
    _, mark, message = target.partition("#")
    is_address = is_web_address(target) or target.lower().startswith("file:")
    return url + mark + message if is_address else url
