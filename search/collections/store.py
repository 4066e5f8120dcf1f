"""Make, change and find collections. What raises CollectionError has changed nothing."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any
from unicodedata import normalize

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.builder import clean_text
from search.collections.models import Collection, CollectionError, Feature, Profile
from search.collections.profiles import learn
from search.collections.sample import Sample
from search.collections.scores import catch_up, score
from search.collections.wordlist import read
from search.library.access import Audience
from search.library.models import Document
from search.runtime.locks import lock

LONGEST_NAME = 80
MOST_EXAMPLES = 2000
_FEW_EXAMPLES = 10
_ABANDONED_AFTER = timedelta(hours=1)


def key_of(name: str) -> str:
    return normalize("NFKC", clean_text(name)).casefold().encode(errors="replace").decode()


def visible_collections(audience: Audience) -> QuerySet[Collection]:
    """A collection's name and choice of members tell what its examples are about, so it is as private as they are."""
    if audience > Audience.VISITOR:
        return Collection.objects.all()
    examples = Collection.examples.through.objects.values("collection")
    return Collection.objects.filter(pk__in=examples).exclude(pk__in=examples.filter(document__is_public=False))


def find(name: str, audience: Audience) -> Collection | None:
    return visible_collections(audience).filter(key=key_of(name)).select_related("profile").first()


def cautions(collection: Collection) -> list[str]:
    found = [collection.profile.warning] if collection.profile.warning else []
    if collection.examples.count() < _FEW_EXAMPLES:
        found.append(f"With fewer than {_FEW_EXAMPLES} examples, the members are unreliable. About 40 work best.")
    return found


def summaries(audience: Audience) -> list[dict[str, Any]]:
    catch_up()
    return [summary(collection, audience) for collection in visible_collections(audience)]


def summary(collection: Collection, audience: Audience) -> dict[str, Any]:
    counts = {"members": collection.members(audience).count(), "examples": collection.examples.count()}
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
    """Learn a collection from exactly these examples. One of the same name keeps its threshold and typed words."""
    name = checked_name(name)
    examples = dict(Document.objects.filter(pk__in=set(example_ids)).values_list("pk", "original"))
    if not 0 < len(examples) <= MOST_EXAMPLES:
        raise CollectionError(f"A collection needs from 1 to {MOST_EXAMPLES:,} example documents.")
    sample = Sample(list(set(examples.values())))
    bayes = learn(sample.examples, sample.others)
    features = {
        token: Feature(text=text, tokens=token, weight=bayes.weights[token], learned_weight=bayes.weights[token])
        for token, text in sample.spellings(list(bayes.weights)).items()
    }
    for typed in earlier.profile.features.filter(is_edited=True) if (earlier := find(name, Audience.STAFF)) else ():
        typed.learned_weight = features[typed.identity].weight if typed.identity in features else 0
        features[typed.identity] = typed
    return _replace_profile(name, bayes.bias, list(features.values()), list(examples))


def edit_words(collection: Collection, text: str) -> Collection:
    """`text` is the whole list. A word with no weight counts as much as the strongest that was learned."""
    learned = {feature.identity: feature for feature in collection.profile.features.exclude(learned_weight=0)}
    strongest = max([1, *(feature.learned_weight for feature in learned.values())])
    features = read(text, strongest)
    for feature in features:
        was = learned.pop(feature.identity, None)
        feature.learned_weight = was.learned_weight if was else 0
        feature.is_edited = was is None or feature.weight != was.learned_weight
    for left_out in learned.values():
        left_out.weight, left_out.is_edited = 0, False
    examples = list(collection.examples.values_list("pk", flat=True))
    return _replace_profile(collection.name, collection.profile.learned_bias, [*features, *learned.values()], examples)


def set_threshold(collection: Collection, threshold: float) -> None:
    collection.threshold = threshold
    Collection.objects.filter(pk=collection.pk).update(threshold=threshold)


@transaction.atomic
def delete(collection: Collection) -> None:
    lock("collections")
    if current := Collection.objects.filter(pk=collection.pk).first():
        current.delete()
        _drop(current.profile_id)


def _bias(learned_bias: float, features: Sequence[Feature]) -> float:
    """The learned bias offsets the learned words, and shrinks with them, or no document could pass a short list."""
    signs = [feature for feature in features if feature.learned_weight > 0]
    kept = sum(min(max(feature.weight, 0), feature.learned_weight) for feature in signs)
    return round(learned_bias * kept / sum(feature.learned_weight for feature in signs), 2) if signs else 0


def _replace_profile(name: str, learned_bias: float, features: Sequence[Feature], examples: list[int]) -> Collection:
    profile = Profile.objects.create(bias=_bias(learned_bias, features), learned_bias=learned_bias)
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
        collection = find(name, Audience.STAFF) or Collection(name=name, key=key_of(name))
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


def example_documents() -> QuerySet[Document]:
    return Document.objects.filter(pk__in=Collection.examples.through.objects.values("document"))
