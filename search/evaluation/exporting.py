"""The site's own labels as a file that `importing` reads back."""

import json
from typing import Literal, get_args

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
    return "".join(json.dumps(record) + "\n" for record in given).encode()
