"""The search services, by the names that TERMULA_SOURCES uses."""

from search.config import Config
from search.sources.base import Source, Terms
from search.sources.searxng import Searxng
from search.sources.wikipedia import Wikipedia


def configured_sources(config: Config) -> list[Source]:
    sources = (Wikipedia(config.contact), Searxng(config.searxng_url, config.contact))
    by_name = {source.name: source for source in sources}
    return [by_name[name] for name in config.sources if name in by_name]


def terms_of(name: str) -> Terms:
    return next((source.terms for source in Source.__subclasses__() if source.name == name), Terms())
