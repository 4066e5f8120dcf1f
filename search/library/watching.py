"""Follow files and folders as they change."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import watch

from search.library.targets import Item, expand, is_web_address, path_of, real_path

_PAUSE_MILLISECONDS = 500
_QUIET_MILLISECONDS = 200  # an editor saves in several steps


def changing(targets: Sequence[str]) -> Iterator[list[Item]]:
    """All the items once, and from then on those that have changed. Addresses are not watched."""
    local: dict[str, Path] = {}
    for target in targets:
        with suppress(ValueError):  # the first round names it
            if not is_web_address(target):
                local[target] = real_path(path_of(target))
    if not local:
        yield expand(targets)
        return
    paths = list(local.values())
    while True:  # again when a folder itself comes or goes, which its watch does not outlive
        identities = _identities(paths)
        folders = {path for path in paths if path in identities}
        # An editor replaces a file, so its folder is watched.
        parents = {next(filter(os.path.isdir, path.parents)) for path in paths}
        watches = [_changes(each, recursive=each is folders) for each in (folders, parents) if each]
        for number, batches in enumerate(zip(*watches, strict=False)):
            changed = {path for batch in batches for path in batch if _is_within(path, set(paths))}
            if number == 0:  # only now, so that no change falls between this round and the watch
                yield expand(targets)
                targets = list(local)
            elif identities != _identities(paths):
                break
            elif changed:
                yield [item for item in expand(targets) if _is_within(path_of(item.url or item.source), changed)]


def _changes(folders: set[Path], *, recursive: bool) -> Iterator[set[Path]]:
    for batch in watch(
        *folders,
        watch_filter=None,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_PAUSE_MILLISECONDS,
        yield_on_timeout=True,
        recursive=recursive,
        ignore_permission_denied=True,
    ):
        yield {Path(path) for _, path in batch}


def _identities(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    """Of those that are folders."""
    identities = {}
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                identities[path] = (status := path.stat()).st_dev, status.st_ino
    return identities


def _is_within(path: Path, places: set[Path]) -> bool:
    return not places.isdisjoint((path, *path.parents))
