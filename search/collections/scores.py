"""Have the database score conversions. No document leaves it, and both databases do the same sum."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import DataError, OperationalError, connection, transaction
from django.db.models import F, Max, QuerySet

from search.collections.models import Collection, CollectionError, Profile, Score
from search.collections.profiles import DAMPING
from search.collections.wordlist import for_postgresql, for_python
from search.library.models import Conversion, Document

PATTERN_SECONDS = 10.0
_PATTERN_REACH = 100_000  # characters
# A batch is a transaction, so other writers get their turn between two.
_BATCH, _BATCH_WITH_PATTERNS = 20_000, 200
_QUERY_CANCELED = "57014"

_IN_SQLITE = """
    INSERT INTO collecting_score (profile_id, conversion_id, probability)
    SELECT %(profile)s, id,
        round(1 / (1 + exp(-max(-30, min(30, %(bias)s + sum(weight) / sqrt(count(*) + %(damping)s))))), 6)
    FROM (
        SELECT library_index.rowid AS id, weight FROM collecting_feature CROSS JOIN library_index
        WHERE profile_id = %(profile)s AND weight <> 0 AND tokens <> ''
            AND library_index MATCH '"' || tokens || '"' AND library_index.rowid BETWEEN %(first)s AND %(last)s
        UNION ALL
        SELECT conversion.id, weight FROM collecting_feature feature CROSS JOIN library_conversion conversion
        WHERE %(with_patterns)s AND profile_id = %(profile)s AND weight <> 0 AND tokens = ''
            AND conversion.id BETWEEN %(first)s AND %(last)s
            AND has_pattern(feature.text, substr(title || char(10) || unpacked(conversion.text), 1, %(reach)s))
    ) GROUP BY id
"""
# The migration that creates the function has its text.
_IN_POSTGRESQL = """
    SELECT collecting_score_range(
        %(profile)s, %(first)s, %(last)s, %(bias)s, %(damping)s, %(patterns)s::text[], %(weights)s::float8[], %(reach)s
    )
"""


class SlowPattern(CollectionError):
    def __init__(self) -> None:
        super().__init__(
            f"The regular expressions took more than {PATTERN_SECONDS:g} s for {_BATCH_WITH_PATTERNS} documents. "
            "Make them simpler, with no repeat inside a repeat."
        )


def catch_up() -> None:
    """Let the documents that came since the last call join every collection. Cheap when there are none."""
    collections = list(Collection.objects.select_related("profile"))
    newest = _newest() if collections else 0
    for collection in (each for each in collections if each.profile.scored_to < newest):
        with suppress(Profile.DoesNotExist):  # replaced this very moment, by one that is up to date
            score(collection.profile_id, collection.examples.all(), is_forgiving=True)


def score(profile_id: int, examples: QuerySet[Document], *, is_forgiving: bool = False) -> None:
    """Raises CollectionError for a regular expression that fails, unless it is to forgive: then words alone count."""
    newest = _newest()
    while True:
        with transaction.atomic():
            profile = Profile.objects.select_for_update().get(pk=profile_id)
            waiting = Conversion.objects.filter(pk__gt=profile.scored_to, pk__lte=newest).order_by("pk")
            if not (first := waiting.values_list("pk", flat=True).first()):
                profile.scored_to = max(profile.scored_to, newest)
                profile.save()
                break
            expressions = list(profile.features.filter(tokens="").exclude(weight=0).values_list("text", "weight"))
            last = min(first + (_BATCH_WITH_PATTERNS if expressions else _BATCH) - 1, newest)
            try:
                _score_batch(profile, first, last, expressions)
            except CollectionError as error:
                if not is_forgiving:
                    raise
                profile.warning = f"Some later documents were scored by words alone. {error}"
                _score_batch(profile, first, last, [])
            profile.scored_to = last
            profile.save()
    _admit(profile_id, examples)


def _newest() -> int:
    return Conversion.objects.aggregate(newest=Max("pk"))["newest"] or 0


@transaction.atomic
def _admit(profile_id: int, examples: QuerySet[Document]) -> None:
    """An example is a member, whatever its words say."""
    profile = Profile.objects.select_for_update().get(pk=profile_id)
    scored = Conversion.objects.filter(original__in=examples.values("original"), pk__lte=profile.scored_to)
    conversions = list(scored.values_list("pk", flat=True))
    Score.objects.bulk_create(
        [Score(profile=profile, conversion_id=pk, probability=0) for pk in conversions], ignore_conflicts=True
    )
    profile.scores.filter(conversion__in=conversions, unaided=None).update(unaided=F("probability"), probability=1)
    profile.save()


@transaction.atomic
def _score_batch(profile: Profile, first: int, last: int, expressions: Sequence[tuple[str, float]]) -> None:
    parameters = {"profile": profile.pk, "bias": profile.bias, "first": first, "last": last}
    run = _in_postgresql if connection.vendor == "postgresql" else _in_sqlite
    run(parameters | {"damping": DAMPING, "reach": _PATTERN_REACH}, expressions)


def _in_sqlite(parameters: dict[str, float], expressions: Sequence[tuple[str, float]]) -> None:
    until, is_late = time.monotonic() + PATTERN_SECONDS, False

    def has_pattern(pattern: str, text: str) -> bool:
        """SQLite has no regular expressions of its own, and Python's `re` cannot be stopped."""
        import regex  # few collections need it

        nonlocal is_late
        try:
            left = max(until - time.monotonic(), 0)
            return regex.search(for_python(pattern), text, timeout=left, concurrent=True) is not None
        except TimeoutError:
            is_late = True
            return False

    with connection.cursor() as cursor:
        connection.connection.create_function("has_pattern", 2, has_pattern)
        cursor.execute(_IN_SQLITE, parameters | {"with_patterns": bool(expressions)})
    if is_late:
        raise SlowPattern


def _in_postgresql(parameters: dict[str, float], expressions: Sequence[tuple[str, float]]) -> None:
    lists: dict[str, Any] = {
        "patterns": [for_postgresql(pattern) for pattern, _ in expressions],
        "weights": [weight for _, weight in expressions],
    }
    with connection.cursor() as cursor:
        if expressions:
            cursor.execute("SELECT set_config('statement_timeout', %s, true)", [f"{PATTERN_SECONDS}s"])
        try:
            cursor.execute(_IN_POSTGRESQL, {**parameters, **lists})
        except DataError as error:
            raise CollectionError(f"PostgreSQL says: {str(error).splitlines()[0]}.") from None
        except OperationalError as error:
            if expressions and getattr(error.__cause__, "sqlstate", "") == _QUERY_CANCELED:
                raise SlowPattern from None
            raise
        cursor.execute("SET LOCAL statement_timeout TO DEFAULT")
