"""What a process that lives long and runs many threads does as it starts."""

import ctypes
import gc
import platform
import sys
from contextlib import suppress

from django.urls import reverse

from extraction.rendering import to_markup
from search.runtime.config import ConfigError
from search.searches.rankers import active_models
from search.sources.handbook import vocabulary

_OPEN_FILES = 10_000
_M_ARENA_MAX = -8


def tune_process() -> None:
    # A thread that only passes a message on would wait 5 ms for one that ranks, at every system call.
    sys.setswitchinterval(0.001)
    # glibc gives each thread a heap that stays as large as its largest search, which doubles an idle server.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # Each connection and each file of an upload is an open file, and the usual limit is 256 or 1,024.
    if sys.platform != "win32":
        import resource

        now, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), ceiling))


def warm_up() -> None:
    _ = active_models().learned  # parses its files
    with suppress(ConfigError):  # a faulty handbook is reported to whoever searches
        vocabulary()
    to_markup("x", display=True)
    reverse("search")  # imports the views
    # Collections would go over all that is loaded by now, in the middle of searches.
    gc.freeze()
    gc.set_threshold(20_000)
