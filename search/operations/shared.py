"""The job queue and the cache on Redis. Only the settings name this module, and only with REDIS_URL."""

from contextlib import suppress
from typing import Any

from django.core.cache.backends import redis as django_redis
from huey import RedisHuey
from redis import ConnectionPool, RedisError

# A server that has stopped answering must not hold a page for long.
_PATIENCE = {"socket_connect_timeout": 2, "socket_timeout": 3}


class RedisQueue(RedisHuey):  # type: ignore[misc]
    def __init__(self, name: str, address: str, **options: Any) -> None:
        super().__init__(name, connection_pool=ConnectionPool.from_url(address, **_PATIENCE), **options)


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
        client = self._cache.get_client(write=True)  # type: ignore[attr-defined]
        for key in client.scan_iter(f"{self.key_prefix}:*"):
            client.delete(key)
