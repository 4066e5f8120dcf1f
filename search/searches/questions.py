"""What a query asks for: a term, a formula, or a formula with words."""

from dataclasses import dataclass

from search.formulas.problems import LONGEST_QUERY, TexProblem, check_query
from search.formulas.query import parse_query
from search.language.framing import QueryError, parse_term
from search.language.terms import Term

_LONGEST_TEXT = 2 * LONGEST_QUERY
_QUOTED = 16


class TexError(QueryError):
    """`position` counts the characters of the query from 0."""

    def __init__(self, query: str, problem: TexProblem) -> None:
        self.position, self.problem = problem.position, problem.message
        self.before, self.culprit = query[: self.position], query[self.position : self.position + 1]
        self.after = query[self.position + 1 :]
        quoted = query[self.position : self.position + _QUOTED].strip()
        super().__init__(f"TeX error at character {self.position + 1}, “{quoted}”: {problem.message}")


@dataclass(frozen=True, slots=True)
class Question:
    """Beside a formula, the term may have no words."""

    term: Term
    tex: str | None = None


def read_question(query: str) -> Question:
    if len(query) > _LONGEST_TEXT:
        raise QueryError(f"A query may have at most {_LONGEST_TEXT:,} characters; this one has {len(query):,}.")
    text = "".join(character if character.isprintable() else " " for character in query)
    parsed = parse_query(text)
    if parsed.tex is None:
        return Question(parse_term(query))
    if problem := check_query(parsed):
        raise TexError(text, problem)
    return Question(parse_term(parsed.words) if Term(parsed.words).words else Term(""), parsed.tex)
