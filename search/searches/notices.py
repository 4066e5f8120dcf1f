"""What a person should know about how a search went."""

from collections.abc import Sequence
from dataclasses import dataclass

from search.searches.listings import Listing, fault_of, outside_sources
from search.searches.models import Search


@dataclass(frozen=True, slots=True)
class Progress:
    listed: int
    read: int
    failures: dict[str, str]

    @property
    def settled(self) -> int:
        return self.read + len(self.failures)


def progress_of(listings: Sequence[Listing]) -> Progress:
    return Progress(
        listed=len({url for listing in listings for url in listing.urls}),
        read=len({url for listing in listings for url in listing.documents}),
        failures={url: cause for listing in listings for url, cause in listing.failures.items()},
    )


def warnings_of(search: Search, listings: Sequence[Listing], answered: bool) -> list[str]:
    warnings = [warning for listing in listings for warning in listing.warnings]
    failed = [listing for listing in listings if listing.error]
    progress = progress_of(listings)
    if failed and not progress.listed and all(listing.unreachable for listing in failed):
        names = _joined([listing.label for listing in failed])
        fallback = " These results come from the library alone." if "library" in search.source_names else ""
        warnings.append(f"{names} could not be reached; the network seems to be down.{fallback}")
    else:
        warnings += (f"{listing.label} {listing.error.rstrip('.')}." for listing in failed)
    if progress.failures:
        warnings.append(f"{len(progress.failures)} of {progress.listed} documents could not be read.")
    has_begun = search.state != Search.State.QUEUED
    lacks_a_list = answered and has_begun and len(listings) < len(outside_sources(search))
    if (fault := fault_of(search)) or search.is_lost or lacks_a_list:
        warnings += [fault] if fault else []
        warnings.append("This search was interrupted, so the results may be incomplete. Search again to resume it.")
    elif answered and search.state != Search.State.FINISHED:
        warnings += (f"{listing.label} did not answer in time." for listing in listings if not listing.closed)
        if search.state == Search.State.QUEUED:
            warnings.append("No worker has taken this search up yet, so only the library was asked.")
        elif late := progress.listed - progress.settled:
            warnings.append(
                f"{late} of {progress.listed} documents are still being read. Search again to include them."
            )
    return list(dict.fromkeys(warnings))


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
