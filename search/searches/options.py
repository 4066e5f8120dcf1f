"""What a person may choose about a search, besides its query."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from django.db.models import QuerySet

from search.classification.filters import Filters
from search.library.lookup import searchable_documents
from search.library.models import Document
from search.ranking.rankers import DEFAULT_RANKER, Ranker

Only = Literal["html", "pdf"]
ONLY_CHOICES: tuple[Only, ...] = get_args(Only)
Scope = Literal["web", "library"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
MOST_RESULTS = 200


@dataclass(frozen=True, slots=True)
class Options:
    """The scope "library" asks no outside source, and "web" leaves out local files and the samples."""

    ranker: Ranker = DEFAULT_RANKER
    only: Only | None = None
    top: int = 10
    scope: Scope | None = None
    filters: Filters = field(default_factory=Filters)

    def documents(self) -> QuerySet[Document] | None:
        """Those that the search is limited to, if it is limited."""
        if not (self.only or self.scope == "web" or self.filters):
            return None
        documents = self.filters.narrow(searchable_documents())
        if self.only:
            documents = documents.filter(original__conversion__format=self.only)
        return documents.filter(url__istartswith="http") if self.scope == "web" else documents

    def stamp(self) -> str:
        """Changes whenever `documents` may, other than by a change of the library itself."""
        return self.filters.stamp()
