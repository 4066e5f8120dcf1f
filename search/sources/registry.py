"""The search services, by the names that TERMULA_SOURCES uses."""

from collections.abc import Callable
from functools import lru_cache

from search.runtime.config import Config
from search.sources.arxiv import Arxiv
from search.sources.base import Source, TermsOfUse
from search.sources.brave import Brave
from search.sources.ddgs import Ddgs
from search.sources.proofwiki import ProofWiki
from search.sources.searxng import Searxng
from search.sources.stackexchange import StackExchange
from search.sources.wikibooks import Wikibooks
from search.sources.wikidata import Wikidata
from search.sources.wikipedia import Wikipedia

_BUILDERS: dict[type[Source], Callable[[Config], Source]] = {
    Wikipedia: lambda config: Wikipedia(config.contact),
    Wikidata: lambda config: Wikidata(config.contact),
    Wikibooks: lambda config: Wikibooks(config.contact),
    ProofWiki: lambda config: ProofWiki(config.contact),
    StackExchange: lambda config: StackExchange(config.stackexchange_key, config.contact),
    Arxiv: lambda config: Arxiv(config.contact),
    Searxng: lambda config: Searxng(config.searxng_url, config.contact),
    Brave: lambda config: Brave(config.brave_key, config.contact),
    Ddgs: lambda config: Ddgs(),
}
_BY_NAME = {kind.name: kind for kind in _BUILDERS}


def configured_sources(config: Config) -> list[Source]:
    """The outside services to ask, in order. Searches share them, and so their connections."""
    return [_source(name, config) for name in config.sources if name != "library"]


def terms_of(name: str) -> TermsOfUse:
    """Anything that is not an outside service, such as the library, sets no conditions."""
    return _BY_NAME[name].terms if name in _BY_NAME else TermsOfUse()


@lru_cache(maxsize=len(_BUILDERS))
def _source(name: str, config: Config) -> Source:
    return _BUILDERS[_BY_NAME[name]](config)
