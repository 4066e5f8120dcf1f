"""What a ranker is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, compress

from search.formulas.copies import Sketch, may_be_copies
from search.formulas.readings import Candidate, Hit
from search.language.concepts import Role
from search.language.terms import Term
from search.language.vocabulary import Vocabulary


@dataclass(frozen=True)
class Query:
    """A term, with what the sources said of it. With a `role`, that property of the term is wanted.

    `names` are sure to mean the same as the term, while `synonyms` may not. The `vocabulary` tells other concepts'.
    `statements` are the keys of formulas that are known by their form to state the property.
    """

    term: Term
    marked: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    defining_formulas: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    role: Role | None = None
    concept: str | None = None
    statements: frozenset[str] = frozenset()
    handbook_formulas: tuple[str, ...] = ()
    vocabulary: Vocabulary | None = field(default=None, repr=False, compare=False)


def sites_of(sketches: Mapping[Hit, Sketch]) -> dict[Hit, int]:
    """A number for each independent source, in order. A local copy, even an edited one, counts with what it copies."""
    sites = {hit: hit.site for hit in sketches}
    has_local = len(sites) > 1 and not all(hit.is_on_the_web for hit in sites)
    suspects = compress(sites, may_be_copies(list(sketches.values())) if has_local else ())
    for one, other in combinations(list(suspects), 2):
        kept, joined = sites[one], sites[other]
        if (
            kept != joined
            and not (one.is_on_the_web and other.is_on_the_web)
            and sketches[one].is_copy_of(sketches[other])
        ):
            sites = {hit: kept if site == joined else site for hit, site in sites.items()}
    numbers = {site: number for number, site in enumerate(dict.fromkeys(sites.values()))}
    return {hit: numbers[site] for hit, site in sites.items()}


@dataclass(frozen=True, slots=True)
class Ranked:
    """A candidate with its score, and the named parts that the score is made of.

    `likelihood` is the chance that it answers the term, from a ranker that can tell.
    """

    candidate: Candidate
    score: float
    parts: Mapping[str, float]
    reasons: tuple[str, ...] = ()
    likelihood: float | None = None
