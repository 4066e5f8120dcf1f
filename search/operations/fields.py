"""Model fields that behave alike on both databases."""

import json
from typing import Any

from django.db import models


class OrderedJSONField(models.Field):
    """JSON kept as text. PostgreSQL's own type would sort the keys, and so shuffle the columns of a report."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value)

    def from_db_value(self, value: str, *_: Any) -> Any:
        return json.loads(value)
