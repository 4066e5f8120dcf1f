import threading
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from search.management.base import TermulaCommand, stop_on_signals
from search.runtime.config import doubts
from search.site.workers import working
from search.sources.registry import terms_of


class Command(TermulaCommand):
    help = "Run searches, crawls, evaluations and trainings until Ctrl-C. Give it the same settings as the server."

    def handle(self, **_: Any) -> None:
        config = settings.TERMULA
        if not config.redis_url:
            for name in config.sources:
                if not terms_of(name).may_store_lists:
                    raise CommandError(f"The lists of {name} may not be stored, so sharing them needs REDIS_URL.")
        for doubt in doubts(config):
            self.warn(doubt)
        stop_on_signals()
        with working(), suppress(KeyboardInterrupt):
            queue = "Redis" if config.redis_url else f"the queue in {config.home}"
            self.say(f"A worker is taking jobs from {queue} (Ctrl-C stops it).")
            threading.Event().wait()
