"""The other names of documents, such as the redirects to an encyclopedia's article."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from search.language.indexing import index_tokens
from search.library.models import Name
from search.library.segments import Segment

_BETWEEN_NAMES = " ¦ "  # a token that no query has, so that no phrase runs from one name into the next


def names_of_documents(ids: Iterable[int]) -> dict[int, list[str]]:
    """Leaves out the documents that have none."""
    names: dict[int, list[str]] = {}
    for document, text in Name.objects.filter(document__in=ids).order_by("pk").values_list("document", "text"):
        names.setdefault(document, []).append(text)
    return names


def names_of_original(sha256: str) -> list[str]:
    return list(Name.objects.filter(document__original=sha256).order_by("pk").values_list("text", flat=True))


def with_names(segment: Segment, names: Sequence[str]) -> Segment:
    """The text index then finds the document by each name, as by its title."""
    titles = dict.fromkeys([segment.index_entry.title, *(" ".join(index_tokens(name)) for name in names)])
    return replace(segment, index_entry=replace(segment.index_entry, title=_BETWEEN_NAMES.join(titles)))
