"""The objects that the API returns, for its OpenAPI description."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from extraction.document import Format
from search.classification.shipped import KINDS, SUBJECTS
from search.ingest.outcomes import Status
from search.ranking.rankers import Ranker
from search.searches.results import MATCH_WORDS

Key = Annotated[str, Field(description="The same however the formula is spelled.")]
Parts = Annotated[list[dict[str, Any]], Field(description="Pieces of prose (`text`) and formulas (`tex`), in order.")]


class Error(BaseModel):
    error: str = Field(description="A sentence for people.")


class Name(BaseModel):
    name: str = Field(description="What the sources call the formula.")
    documents: int


class Meaning(BaseModel):
    symbol: str
    meaning: str
    title: str = Field("", description="Of the document that says so.")
    unit: str | None = None
    source: str | None = Field(None, description="Set if the meaning is carried over: handbook, or other sources.")


class Cited(BaseModel):
    url: str = Field(description="A local file's file:// address is given to staff; others get our page for it.")
    title: str
    link: str = Field(description="Where a browser can read it.")
    format: Format | Literal["handbook"]
    origin: Literal["own", "web", "sample", "handbook"]
    credit: str = Field(description="The line that its licence asks you to show.")


class Place(BaseModel):
    page: int | None = Field(description="Of a PDF, from 1.")
    number: str | None = Field(description="The equation number that its document gives it.")


class Source(Cited, Place):
    printed_page: str | None
    site: str | None


class Written(BaseModel):
    tex: str | None = Field(description="Stands alone: macros expanded, no label or number. Null for a bare image.")
    bbox: list[float] | None = Field(description="Left, top, right and bottom on a PDF's page, in points.")


class Reading(Written):
    sure: bool = Field(description="False if the TeX may differ from what is printed.")
    original_image: str | None = Field(description="A PNG of the formula as its document shows it.")
    meanings: list[Meaning]


class Stated(Source, Reading):
    document: int | None = Field(description="The document's id. Null for the handbook.")
    index: int | None = Field(description="Among the document's formulas, from 0.")
    display: bool = Field(description="Whether it stands on a line of its own.")


class Handbook(BaseModel):
    """The handbook's entry for a formula. A model wrote it."""

    concept: str
    name: str
    role: str | None
    about: str | None
    when: str | list[str] | None = Field(description="The conditions under which it holds.")
    checks: list[str] = Field(description="The automatic checks that the concept passed.")
    note: str | None


class Known(Reading):
    key: Key
    corrected: bool = Field(description="Whether staff have corrected the TeX.")
    formula_page: str
    png: str | None
    document_count: int
    names: list[Name] = []
    handbook: Handbook | None = None


class Label(BaseModel):
    key: Key
    grade: int | None = Field(description="2 right, 1 related, 0 wrong.")
    made_by: Literal["person", "model"]
    corrected: bool
    sample: bool
    note: str
    labelled_at: datetime
    author: str = Field("", description="For staff only.")


class Result(Stated, Known):
    score: float | None = Field(description="Higher is better. Null for a formula that only a label has put here.")
    confidence: float = Field(description="The reader's, from 0 to 1.")
    before: str = Field(description="The text before the formula.")
    sentence: Parts
    parts: dict[str, float] = Field(description="The points that make up the score.")
    reasons: list[str]
    likelihood: float | None = Field(description="The learned ranker's estimate that this is a right answer.")
    sources: list[Source]
    label: Label | None
    match: str = Field("same", description="For a formula query.", json_schema_extra={"enum": [*MATCH_WORDS]})


class Understood(BaseModel):
    term: str
    property: str | None
    how: str | None
    concept: str | None


class Sense(BaseModel):
    name: str
    about: str


class Search(BaseModel):
    query: str = Field(description="As it was given.")
    results: list[Result] = Field(description="The best first.")
    warnings: list[str]
    formula: dict[str, Any] | None = Field(description="Of a formula query: its `tex`, `words` and `names`.")
    doubtful: bool = Field(description="No result is likely to be right.")
    hidden: int = Field(description="Results left out for being labelled wrong.")
    ranker: Ranker
    documents: int = Field(description="How many were searched.")
    unread: list[dict[str, str]] = Field(description="The `url` and `error` of each document that was not read.")
    understood: Understood | None = Field(None, description="How the query was taken.")
    senses: list[Sense] = Field([], description="Other things that the term may mean.")
    did_you_mean: str | None = None


class Statement(Stated):
    heading: str | None
    leading: Parts
    following: Parts
    page_image: str | None = Field(description="The PDF's page, with the formula marked.")


class OtherFormula(BaseModel):
    tex: str
    role: str
    when: str
    formula_page: str


class Calculation(BaseModel):
    symbol: str
    values: list[float] = Field(description="Every real solution.")
    unit: str | None
    understood: str = Field(description="The formula as it was read, in TeX.")
    notes: list[str]
    formula: dict[str, str] = Field({}, description="For a term or a key: its `tex`, `key`, `title` and `link`.")


class Formula(Known):
    document: int | None = Field(description="The document that a page was reached from. Null here.")
    index: int | None
    other_formulas: list[OtherFormula] = Field(description="Of the same concept in the handbook.")
    other_concepts: list[dict[str, str]] = Field(description="The `concept` and `name` of others that state it.")
    mathml: str | None
    svg: str | None
    sources: list[Statement]
    notations: list[Result] = Field(description="The same formula in other letters.")
    close: list[Result] = Field(description="Formulas that resemble it.")


class Document(Cited):
    id: int
    subject: str | None = Field(description="Null if unsure.", json_schema_extra={"enum": [*SUBJECTS, None]})
    kind: str | None = Field(json_schema_extra={"enum": [*KINDS, None]})
    pages: int | None
    formula_count: int
    warnings: list[str]
    public: bool = Field(description="Whether visitors see it.")
    gone: bool = Field(description="Its file is no longer in its folder, so it is not searched.")
    read_at: datetime


class DocumentFormula(Written, Place):
    index: int
    key: Key
    display: bool
    heading: str | None
    confidence: float
    before: str
    after: str
    box: str | None = Field(description="Such as theorem or definition.")


class DocumentWithFormulas(Document):
    formulas: list[DocumentFormula]
    next: str | None = Field(description="The next page of them.")


class Documents(BaseModel):
    count: int
    page: int
    pages: int
    documents: list[Document]


class Collection(BaseModel):
    id: int
    name: str
    members: int
    examples: int
    threshold: float = Field(description="The least probability of a member.")


class Collections(BaseModel):
    collections: list[Collection]


class Outcome(BaseModel):
    source: str
    status: Status
    message: int = Field(1, description="Its place in a mail archive, from 1.")
    error: str = ""
    document: int | None = None
    url: str | None = None
    formulas: int = 0
    warnings: list[str] = []


class Outcomes(BaseModel):
    outcomes: list[Outcome]
