"""Settings that can be used, but are probably not what was meant."""

import os
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from search.config import NAMES, PREFIX, Config


def doubts(config: Config, environment: Mapping[str, str] = os.environ) -> Iterator[str]:
    by_ending = {name.removeprefix(PREFIX): name for name in NAMES}
    for name in sorted(environment):
        if name.upper().startswith(PREFIX) and name not in NAMES:
            meant = get_close_matches(name.upper().removeprefix(PREFIX), by_ending, n=1, cutoff=0.75)
            yield f"{name} is not a setting." + (f" Did you mean {by_ending[meant[0]]}?" if meant else "")
    if config.https and not config.allowed_hosts:
        yield "TERMULA_HTTPS is on, but TERMULA_ALLOWED_HOSTS does not name the site."
    if config.database_url and config.redis_url and not config.secret_key:
        yield "Without one TERMULA_SECRET_KEY on all hosts, a sign-in on one server does not hold on another."
