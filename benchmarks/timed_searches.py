"""For library_search.py: answer a query a line with the checkout on PYTHONPATH, and print each one's CPU time in ms."""

import gc
import os
import sys
import time
from importlib import import_module
from importlib.util import find_spec

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the `termula` command does
    django.setup()
    is_release = find_spec("search.searches.search") is None
    searches = import_module("search.searches.querying" if is_release else "search.searches.search")
    everything = {} if is_release else {"audience": import_module("search.library.access").Audience.STAFF}
    options = searches.Options(**everything)
    for query in ("stored energy", "period of a pendulum", "振り子の周期"):
        searches.respond(query, options)
    gc.freeze()  # as a server does once it is warm
    gc.set_threshold(20_000)
    for line in sys.stdin:
        start = time.process_time()
        searches.respond(line.strip(), options)
        print(1000 * (time.process_time() - start), flush=True)


if __name__ == "__main__":
    main()
