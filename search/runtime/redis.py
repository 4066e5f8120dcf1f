"""The job queue and the cache on Redis. Only the settings name this module, and only with REDIS_URL."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any

from django.core.cache.backends import redis as django_redis
from huey import RedisHuey
from redis import ConnectionPool, RedisError

# A server that has stopped answering must not hold a page for long.
_PATIENCE = {"socket_connect_timeout": 2, "socket_timeout": 3}
_MOST_JOBS_HERE = 8

logger = logging.getLogger(__name__)


class RedisQueue(RedisHuey):  # type: ignore[misc]
    """While Redis is down, a job is run by the process that asks for it."""

    def __init__(self, name: str, address: str, **options: Any) -> None:
        super().__init__(name, connection_pool=ConnectionPool.from_url(address, **_PATIENCE), **options)
        self._places_here = threading.Semaphore(_MOST_JOBS_HERE)
        self._is_down = False

    def enqueue(self, task: Any) -> None:
        try:
            super().enqueue(task)
        except RedisError as error:
            self._report(error)
            threading.Thread(target=self._run_here, args=(task,), daemon=True).start()
        else:
            self._is_down = False

    def dequeue(self) -> Any:
        try:
            task = super().dequeue()
        except RedisError as error:
            self._report(error)
            time.sleep(1)
            return None
        self._is_down = False
        return task

    def pending_count(self) -> int:
        with suppress(RedisError):
            return int(super().pending_count())
        return 0

    def read_schedule(self, *_: Any) -> list[Any]:
        """No job is ever put off, so there is nothing to ask Redis for."""
        return []

    def is_revoked(self, *_: Any) -> bool:
        """No job is ever revoked. huey would ask Redis before each job, and clear the mark after it."""
        return False

    def delete(self, *_: Any) -> None:
        """See `is_revoked`."""

    def _run_here(self, task: Any) -> None:
        with self._places_here:
            self.execute(task)

    def _report(self, error: RedisError) -> None:
        was_down, self._is_down = self._is_down, True
        if not was_down:
            logger.warning("Redis cannot be used. Until it is back, each server does its own jobs. (%s)", error)


class RedisCache(django_redis.RedisCache):
    """While Redis is down, it holds nothing and keeps nothing."""

    def __init__(self, server: Any, params: dict[str, Any]) -> None:
        super().__init__(server, params | {"OPTIONS": _PATIENCE})

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        with suppress(RedisError):
            return super().get(key, default, version)
        return default

    def set(self, *arguments: Any, **options: Any) -> None:
        with suppress(RedisError):
            super().set(*arguments, **options)

    def clear(self) -> None:
        """Django's own would empty the whole Redis database, job queue and all."""
        client = self._cache.get_client(write=True)
        for key in client.scan_iter(f"{self.key_prefix}:*"):
            client.delete(key)
