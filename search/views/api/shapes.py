"""The objects that the API returns, as JSON Schema."""

from typing import Any, get_args

from extraction.document import Format
from search.classification.shipped import KINDS, SUBJECTS
from search.ingest.outcomes import Status
from search.library.models import Document
from search.ranking.rankers import RANKERS
from search.searches.results import MATCH_WORDS

Schema = dict[str, Any]


def typed(kinds: str, description: str = "", **more: Any) -> Schema:
    """`kinds` is such as "string" or "string null"."""
    return {
        "type": kinds.split() if " " in kinds else kinds,
        **({"description": description} if description else {}),
    } | more


def named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def array(items: Schema, description: str = "") -> Schema:
    return typed("array", description, items=items)


def record(required: Schema, optional: Schema | None = None, kinds: str = "object") -> Schema:
    return typed(kinds, properties=required | (optional or {}), required=list(required))


_TEXT, _COUNT, _FLAG = typed("string"), typed("integer"), typed("boolean")
_TEX = typed("string null", "Stands alone: macros expanded, no label or number. Null for an image with no TeX.")
_KEY = typed("string", "The same however the formula is spelled.")
_PAGE = typed("integer null", "Of a PDF, from 1.")
_NUMBER = typed("string null", "The equation number that its document gives it.")
_BBOX = typed("array null", "Left, top, right and bottom on a PDF's page, in points.", items=typed("number"))
_SURE = typed("boolean", "False if the TeX may differ from what is printed.")
_DISPLAY = typed("boolean", "Whether it stands on a line of its own.")
_NAMES = array(record({"name": _TEXT, "documents": _COUNT}), "What the sources call it.")
_MEANINGS = array(record({"symbol": _TEXT, "meaning": _TEXT}, {"title": _TEXT}), "From the source's own sentences.")
_PARTS = array(typed("object"), "Pieces of prose (`text`) and formulas (`tex`), in order.")
_ORIGINAL = {"original_image": typed("string null", "A PNG of the formula as its document shows it."), "bbox": _BBOX}
_PLACE = {"document": typed("integer", "The document's id."), "index": typed("integer", "Among its formulas, from 0.")}
_ABOUT_A_DOCUMENT = {
    "url": typed("string", "A local file's file:// address is given to staff; others get our page for it."),
    "title": _TEXT,
    "link": typed("string", "Where a browser can read it."),
    "format": typed("string", enum=list(get_args(Format))),
    "origin": typed("string", enum=Document.Origin.values),
    "credit": typed("string", "The line that its licence asks you to show."),
}
_SOURCE = _ABOUT_A_DOCUMENT | {
    "page": _PAGE,
    "printed_page": typed("string null"),
    "site": typed("string null"),
    "number": _NUMBER,
}
_DOCUMENT = _ABOUT_A_DOCUMENT | {
    "id": _COUNT,
    "subject": typed("string null", "Null if the model is unsure.", enum=[*SUBJECTS, None]),
    "kind": typed("string null", enum=[*KINDS, None]),
    "pages": typed("integer null"),
    "formula_count": _COUNT,
    "warnings": array(_TEXT),
    "public": typed("boolean", "Whether visitors see it."),
    "gone": typed("boolean", "Its file is no longer in its folder, so it is not searched."),
    "read_at": typed("string", format="date-time"),
}
_LABEL = {
    "key": _KEY,
    "grade": typed("integer null", "2 right, 1 related, 0 wrong."),
    "made_by": typed("string", enum=["person", "model"]),
    "corrected": _FLAG,
    "sample": _FLAG,
    "note": _TEXT,
    "labelled_at": typed("string", format="date-time"),
}
_RESULT = {
    "tex": _TEX,
    "score": typed("number null", "Higher is better. Null for a formula that only a label has put here."),
    **_SOURCE,
    **_PLACE,
    **_ORIGINAL,
    "display": _DISPLAY,
    "key": _KEY,
    "sure": _SURE,
    "corrected": typed("boolean", "Whether staff have corrected the TeX."),
    "confidence": typed("number", "The reader's, from 0 to 1."),
    "before": typed("string", "The text before the formula."),
    "sentence": _PARTS,
    "meanings": _MEANINGS,
    "formula_page": _TEXT,
    "parts": typed("object", "The points that make up the score.", additionalProperties=typed("number")),
    "reasons": array(_TEXT),
    "likelihood": typed("number null", "The learned ranker's estimate that this is a right answer."),
    "png": _TEXT,
    "sources": array(named("Source")),
    "document_count": _COUNT,
    "label": record(_LABEL, {"author": typed("string", "For staff only.")}, "object null"),
}
_AS_READ = {"tex": _TEX, "display": _DISPLAY, "number": _NUMBER, "heading": typed("string null")}

SCHEMAS: dict[str, Schema] = {
    "Error": record({"error": typed("string", "A sentence for people.")}),
    "Source": record(_SOURCE),
    "Result": record(
        _RESULT, {"match": typed("string", "For a formula query.", enum=list(MATCH_WORDS)), "names": _NAMES}
    ),
    "Search": record(
        {
            "query": typed("string", "As it was given."),
            "results": array(named("Result"), "The best first."),
            "warnings": array(_TEXT),
            "formula": record({"tex": _TEXT, "words": _TEXT, "names": _NAMES}, kinds="object null"),
            "doubtful": typed("boolean", "No result is likely to be right."),
            "hidden": typed("integer", "Results left out for being labelled wrong."),
            "ranker": typed("string", enum=list(RANKERS)),
            "documents": typed("integer", "How many were searched."),
            "unread": array(record({"url": _TEXT, "error": _TEXT})),
        }
    ),
    "Statement": record(
        {**_SOURCE, **_PLACE, **_ORIGINAL, **_AS_READ, "sure": _SURE, "leading": _PARTS, "following": _PARTS}
        | {"meanings": _MEANINGS, "page_image": typed("string null", "The PDF's page, with the formula marked.")}
    ),
    "Formula": record(
        {
            "key": _KEY,
            "tex": _TEX,
            "sure": _SURE,
            "corrected": typed("boolean", "Whether staff have corrected the TeX."),
            "formula_page": _TEXT,
            **_ORIGINAL,
            **dict.fromkeys(("mathml", "svg", "png"), typed("string null")),
            "names": _NAMES,
            "meanings": _MEANINGS,
            "document_count": _COUNT,
            "sources": array(named("Statement")),
            "notations": array(named("Result"), "The same formula in other letters."),
            "close": array(named("Result"), "Formulas that resemble it."),
        }
    ),
    "Document": record(_DOCUMENT),
    "DocumentFormula": record(
        {**_AS_READ, "index": _COUNT, "key": _KEY, "page": _PAGE, "bbox": _BBOX, "confidence": typed("number")}
        | {"before": _TEXT, "after": _TEXT, "box": typed("string null", "Such as theorem or definition.")}
    ),
    "DocumentWithFormulas": record(
        _DOCUMENT
        | {"formulas": array(named("DocumentFormula")), "next": typed("string null", "The next page of them.")}
    ),
    "Documents": record({"count": _COUNT, "page": _COUNT, "pages": _COUNT, "documents": array(named("Document"))}),
    "Collection": record(
        {"id": _COUNT, "name": _TEXT, "members": _COUNT, "examples": _COUNT}
        | {"threshold": typed("number", "The least probability of a member.")}
    ),
    "Collections": record({"collections": array(named("Collection"))}),
    "Outcome": record(
        {"source": _TEXT, "status": typed("string", enum=[each for each in get_args(Status) if each != "skipped"])},
        {
            "message": typed("integer", "Its place in a mail archive, from 1."),
            "error": _TEXT,
            "document": typed("integer null"),
            "url": typed("string null"),
            "formulas": _COUNT,
            "warnings": array(_TEXT),
        },
    ),
    "Outcomes": record({"outcomes": array(named("Outcome"))}),
}
