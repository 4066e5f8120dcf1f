"""What the API takes."""

from typing import Any, Literal

from pydantic import BaseModel, Field, SkipValidation, model_validator

from search.classification.shipped import KINDS, SUBJECTS
from search.ranking.rankers import DEFAULT_RANKER, Ranker
from search.searches.options import MOST_RESULTS, Only, Scope

_LAST_PAGE = 10**8


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """An empty parameter is one left out, and an origin may be in capitals."""
        given = {name: value for name, value in given.items() if name == "q" or str(value).strip()}
        return given | {name: given[name].strip().lower() for name in given.keys() & {"origin"}}


class Filtered(Parameters):
    """What skips validation here is checked by `views.parameters`, as it is for the results page."""

    subject: str = Field("", description="Only documents of this subject.", json_schema_extra={"enum": ["", *SUBJECTS]})
    kind: str = Field("", description="Only documents of this kind.", json_schema_extra={"enum": ["", *KINDS]})
    collection: str = Field("", description="Only members of the collection with this name.")


class Search(Filtered):
    q: str = Field("", description="A term, a formula between dollar signs, or both. Required.")
    ranker: SkipValidation[Ranker] = Field(DEFAULT_RANKER, description="How terms are ranked.")
    only: SkipValidation[Only | None] = Field(None, description="Read one format.")
    scope: SkipValidation[Scope | None] = Field(None, description="Leave out local files, or ask no outside source.")
    top: SkipValidation[int] = Field(10, description=f"How many results, from 1 to {MOST_RESULTS}.")
    fields: str = Field("", description="Give only these fields of each result, such as `tex,title,link`.")


class Documents(Filtered):
    q: str = Field("", description="Words of the title or, for staff, of the address.")
    origin: Literal["own", "web", "sample"] | None = Field(None, description="How it came into the library.")
    page: int = Field(1, ge=1, le=_LAST_PAGE, description="A page past the last is empty.")
    page_size: int = Field(50, ge=1, le=200)


class Formulas(Parameters):
    page: int = Field(1, ge=1, le=_LAST_PAGE, description="Of the document's formulas.")
    page_size: int = Field(1000, ge=1, le=1000)


class Address(BaseModel):
    url: str = Field(description="An http or https address.")


class Files(BaseModel):
    file: list[bytes]


# An operation of django-ninja has one kind of body, and this one takes two.
ADDITIONS = {
    "required": True,
    "content": {
        "multipart/form-data": {"schema": Files.model_json_schema()},
        "application/json": {"schema": Address.model_json_schema()},
    },
}
