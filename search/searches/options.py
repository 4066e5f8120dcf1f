"""Who asks, and what they may choose about a search besides its query."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from django.db.models import QuerySet

from search.library.access import Audience, visible_documents
from search.library.models import Document
from search.ranking.rankers import DEFAULT_RANKER, Ranker
from search.searches.filters import Filters

Only = Literal["html", "pdf"]
ONLY_CHOICES: tuple[Only, ...] = get_args(Only)
Scope = Literal["web", "library"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
MOST_RESULTS = 200


@dataclass(frozen=True, slots=True)
class Options:
    """The scope "library" asks no outside source, and "web" leaves out local files and the samples.

    A query that `is_literal` is searched for as it is typed.
    """

    ranker: Ranker = DEFAULT_RANKER
    only: Only | None = None
    top: int = 10
    scope: Scope | None = None
    filters: Filters = field(default_factory=Filters)
    audience: Audience = Audience.VISITOR
    is_literal: bool = False

    @property
    def admits_handbook(self) -> bool:
        """It is no document, so any choice among documents leaves it out; so does the published method."""
        return self.ranker == "learned" and not (self.only or self.scope == "web" or self.filters)

    def documents(self) -> QuerySet[Document]:
        """Those that the search is limited to."""
        documents = self.filters.narrow(visible_documents(self.audience))
        if self.only:
            documents = documents.filter(original__conversion__format=self.only)
        return documents.filter(url__istartswith="http") if self.scope == "web" else documents

    def stamp(self) -> str:
        """Changes whenever `documents` may, other than by a change of the library itself."""
        return self.filters.stamp()
