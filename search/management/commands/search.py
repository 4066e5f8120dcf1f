from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from extraction import ExtractionError
from extraction.text.source import decoded
from search.classification.shipped import KINDS, SUBJECTS
from search.classification.verdicts import classify_missing
from search.ingest.backlog import finish, unfinished
from search.language.folding import printable
from search.language.framing import QueryError
from search.language.terms import Term
from search.library.access import Audience
from search.management.base import TermulaCommand, positive_number, progress_bar
from search.management.queries import search_here
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.runtime.processes import worker_pool
from search.searches.exports.plain import readable
from search.searches.filters import read_filters
from search.searches.options import ONLY_CHOICES, SCOPES, Options
from search.searches.results import MATCH_WORDS
from search.site.setup import prepare_samples


class Command(TermulaCommand):
    help = "Find the formulas that best answer a term, or that match a formula."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "words",
            nargs="*",
            metavar="QUERY",
            help="a term, such as: kinetic energy; or a formula in single quotes: '$E = mc^2$'",
        )
        parser.add_argument("--terms-file", type=Path, metavar="F", help="a text file with a query a line")
        parser.add_argument("--ranker", choices=RANKERS, default=DEFAULT_RANKER, help="default: %(default)s")
        parser.add_argument("--only", choices=ONLY_CHOICES, type=str.lower, help="read one format")
        parser.add_argument("--scope", choices=SCOPES, type=str.lower, help="web pages only, or the library offline")
        parser.add_argument("--subject", metavar="S", help=f"documents of one subject: {', '.join(SUBJECTS)}")
        parser.add_argument("--kind", metavar="K", help=f"documents of one kind: {', '.join(KINDS)}")
        parser.add_argument("--collection", metavar="NAME", help="members of a collection; see `termula collect`")
        parser.add_argument("--top", type=positive_number, default=10, metavar="N", help="results a term (default: 10)")
        parser.add_argument("--literal", action="store_true", help="search for the very words, not what they may mean")
        parser.add_argument("--refresh", action="store_true", help="ask the sources again, though a search is stored")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a term")

    def handle(self, *, words: list[str], terms_file: Path | None, refresh: bool, json: bool, **given: Any) -> None:
        queries = ([" ".join(words)] if words else []) + (_read_terms(terms_file) if terms_file else [])
        if not queries:
            raise CommandError(f"{terms_file} holds no term." if terms_file else "Give a term, or --terms-file.")
        try:
            filters = read_filters(given, Audience.STAFF)
        except ValueError as error:
            raise CommandError(printable(str(error))) from None
        prepare_samples()
        if filters.subject or filters.kind:  # unlike a page, a command can wait for the whole library
            classify_missing()
        choices = {name: given[name] for name in ("ranker", "only", "top", "scope")}
        options = Options(**choices, filters=filters, audience=Audience.STAFF, is_literal=given["literal"])
        failures = 0
        for query in queries:
            try:
                found = search_here(query, options, refresh=refresh)
            except QueryError as error:
                failures += 1
                found = {"query": query, "results": [], "warnings": [str(error)], "error": str(error)}
            for warning in found["warnings"]:
                self.warn(f"{query[:60]}: {warning}")
            if json:
                self.say_json(found)
            elif "error" not in found:
                self.say(_for_people(found))
            _read_the_rest()
        if failures == len(queries):
            raise SystemExit(1)


def _read_terms(path: Path) -> list[str]:
    try:
        return [line for line in decoded(path.read_bytes()).splitlines() if line.strip()]
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except ExtractionError as error:
        raise CommandError(f"{path}: {error}") from None


def _read_the_rest() -> None:
    """So that all of it can be searched offline. If this is stopped, the next search or a server takes it up."""
    if originals := unfinished():
        with progress_bar(len(originals), "documents") as bar:
            bar.set_description("Storing the rest")
            for _ in finish(originals, worker_pool()):
                bar.update()


def _for_people(found: dict[str, Any]) -> str:
    lines = [found["query"] if found["results"] else f"{found['query']}: no formula found"]
    understood = found["understood"]
    if understood and (understood["property"] or Term(understood["term"]).key != Term(found["query"]).key):
        lines.append(f"Understood as: {' of '.join(filter(None, (understood['property'], understood['term'])))}")
    if found["did_you_mean"] and understood["how"] != "spelling":
        lines.append(f"Did you mean “{found['did_you_mean']}”?")
    elif not found["results"]:
        lines.append("Try a part of it, or add its name." if found["formula"] else "Try the name that a textbook uses.")
    if found["senses"]:
        lines.append(f"You may also mean: {'; '.join(sense['name'] for sense in found['senses'])}")
    if found["formula"] and found["formula"]["names"]:
        lines.append(f"The sources call it: {_names(found['formula'])}")
    if found["doubtful"] and found["results"]:
        lines.append("No formula is sure to be the one. These are the nearest.")
    for place, result in enumerate(found["results"], 1):
        doubt = "" if result["sure"] or not result["tex"] else "  (uncertain: check the original)"
        lines += ("", f"{place:2}. {readable(result['tex']) if result['tex'] else '(an image with no TeX)'}{doubt}")
        lines += [f"    TeX: {result['tex']}"] * bool(result["tex"])
        lines += (f"    {line}" for line in _about(result) if line)
    return "\n".join(map(printable, lines)) + "\n\n"


def _about(result: dict[str, Any]) -> Iterator[str]:
    if result["meanings"]:
        yield "where " + "; ".join(f"{readable(each['symbol'])}: {each['meaning']}" for each in result["meanings"])
    page = f", page {result['page']}" if result["page"] else ""
    others = f" (and {result['document_count'] - 1} more)" if result["document_count"] > 1 else ""
    if entry := result["handbook"]:
        yield entry["when"] and f"for {entry['when']}"
        yield f"{result['title']} ({entry['note']}); documents that agree: {result['document_count']}"
        return
    yield f"{result['title']}{page}{others}: {result['url']}"
    if "match" in result:
        yield MATCH_WORDS[result["match"]] + (f", called {_names(result)}" if result["names"] else "")
    elif result["score"] is not None:
        why = " ".join(result["reasons"]) or ", ".join(f"{name} {value}" for name, value in result["parts"].items())
        yield f"score {result['score']:.2g}: {why}"
    if result["label"]:
        yield result["label"]["note"]


def _names(named: dict[str, Any]) -> str:
    return "; ".join(each["name"] for each in named["names"])
