"""The site's own labels as a file that `importing` reads back."""

import json
from typing import Any, Literal, get_args

from search.evaluation.cells import READS_AS_A_COMMAND
from search.evaluation.history import FIELDS, fields_of
from search.evaluation.models import Label
from search.tables import write_csv

Format = Literal["jsonl", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)


def export_labels(file_format: Format) -> bytes:
    records = [fields_of(label) for label in Label.objects.filter(is_sample=False).order_by("term_key", "-grade", "pk")]
    if file_format == "csv":
        rows = ((record | {"box": record["box"] and json.dumps(record["box"])}).values() for record in records)
        return write_csv([FIELDS, *map(list, rows)])
    given = ({name: value for name, value in record.items() if value not in ("", None)} for record in records)
    return "".join(json.dumps(_unmistakable(record)) + "\n" for record in given).encode()


def _unmistakable(record: dict[str, Any]) -> dict[str, Any]:
    """A space keeps a line break before u from being taken for a mistyped \\nu."""
    texs = record.keys() & {"tex", "corrected_tex"}
    return record | {name: READS_AS_A_COMMAND.sub(r"\g<0> ", record[name]) for name in texs}
