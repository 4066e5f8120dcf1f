"""Make, change and find collections. What raises CollectionError has changed nothing."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any
from unicodedata import normalize

from django.db import transaction
from django.utils import timezone

from extraction.builder import clean_text
from search.collecting import wordlist
from search.collecting.errors import CollectionError
from search.collecting.learning import learn
from search.collecting.models import Collection, Feature, Profile
from search.collecting.sampling import Sample
from search.collecting.scoring import catch_up, score
from search.library.models import Document
from search.operations.locks import lock

LONGEST_NAME = 80
MOST_EXAMPLES = 2000
_FEW_EXAMPLES = 10
_ABANDONED_AFTER = timedelta(hours=1)


def key_of(name: str) -> str:
    return normalize("NFKC", clean_text(name)).casefold().encode(errors="replace").decode()


def find(name: str) -> Collection | None:
    return Collection.objects.filter(key=key_of(name)).select_related("profile").first()


def cautions(collection: Collection) -> list[str]:
    found = [collection.profile.warning] if collection.profile.warning else []
    if collection.examples.count() < _FEW_EXAMPLES:
        found.append(f"With fewer than {_FEW_EXAMPLES} examples, the members are unreliable. About 40 work best.")
    return found


def summaries() -> list[dict[str, Any]]:
    catch_up()
    return [summary(collection) for collection in Collection.objects.all()]


def summary(collection: Collection) -> dict[str, Any]:
    counts = {"members": collection.members().count(), "examples": collection.examples.count()}
    return {"id": collection.pk, "name": collection.name, "threshold": collection.threshold, **counts}


def checked_name(name: str) -> str:
    name = clean_text(name)
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise CollectionError(f"A collection needs a name of 1 to {LONGEST_NAME} characters.")
    return name


def read_threshold(text: str) -> float:
    """Takes 0.6, 0,6 and 60%."""
    number = clean_text(text).replace(",", ".")
    try:
        threshold = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        threshold = -1
    if not 0 <= threshold <= 1:
        raise CollectionError("The threshold is a probability from 0 to 1, such as 0.6.")
    return threshold


def collect(name: str, example_ids: Iterable[int]) -> Collection:
    """Learn a collection from exactly these examples. One of the same name keeps its threshold and edited words."""
    name = checked_name(name)
    examples = dict(Document.objects.filter(pk__in=set(example_ids)).values_list("pk", "original"))
    if not 0 < len(examples) <= MOST_EXAMPLES:
        raise CollectionError(f"A collection needs from 1 to {MOST_EXAMPLES:,} example documents.")
    sample = Sample(list(set(examples.values())))
    bayes = learn(sample.examples, sample.others)
    spellings = sample.spellings(list(bayes.weights))
    learned = [Feature(text=text, tokens=token, weight=bayes.weights[token]) for token, text in spellings.items()]
    edited = earlier.profile.features.filter(is_edited=True) if (earlier := find(name)) else ()
    features = {feature.identity: feature for feature in (*learned, *edited)}
    return _replace_profile(name, bayes.bias, list(features.values()), list(examples))


def edit_words(collection: Collection, text: str) -> Collection:
    """`text` is the whole list. A word with no weight counts as much as the strongest that is there."""
    earlier = {feature.identity: feature for feature in collection.profile.features.all()}
    strongest = max((feature.weight for feature in earlier.values() if not feature.is_edited), default=1)
    features = {feature.identity: feature for feature in wordlist.read(text, max(strongest, 1))}
    for identity, feature in features.items():
        was = earlier.get(identity)
        feature.is_edited = was is None or was.is_edited or was.weight != feature.weight
    gone = [was for identity, was in earlier.items() if identity not in features and was.tokens]
    struck = [Feature(text=was.text, tokens=was.tokens, weight=0, is_edited=True) for was in gone]
    examples = list(collection.examples.values_list("pk", flat=True))
    return _replace_profile(collection.name, collection.profile.bias, [*features.values(), *struck], examples)


def set_threshold(collection: Collection, threshold: float) -> None:
    collection.threshold = threshold
    Collection.objects.filter(pk=collection.pk).update(threshold=threshold)


@transaction.atomic
def delete(collection: Collection) -> None:
    lock("collections")
    if current := Collection.objects.filter(pk=collection.pk).first():
        current.delete()
        _drop(current.profile_id)


def _replace_profile(name: str, bias: float, features: Sequence[Feature], examples: list[int]) -> Collection:
    profile = Profile.objects.create(bias=bias)
    try:
        for feature in features:
            feature.pk, feature.profile = None, profile
        Feature.objects.bulk_create(features)
        score(profile.pk, Document.objects.filter(pk__in=examples))
    except BaseException:
        _drop(profile.pk)
        raise
    with transaction.atomic():
        lock("collections")
        collection = find(name) or Collection(name=name, key=key_of(name))
        replaced, collection.profile = collection.profile_id, Profile.objects.get(pk=profile.pk)
        collection.save()
        collection.examples.set(Document.objects.filter(pk__in=examples))
    unused = Profile.objects.filter(collection=None, touched_at__lt=timezone.now() - _ABANDONED_AFTER)
    for profile_id in filter(None, (replaced, *unused.values_list("pk", flat=True))):
        _drop(profile_id)
    return collection


@transaction.atomic
def _drop(profile_id: int) -> None:
    # The lock waits for a batch that is being scored, whose rows would be left behind.
    if profile := Profile.objects.select_for_update().filter(pk=profile_id).first():
        profile.delete()
