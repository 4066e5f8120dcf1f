from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.urls import reverse

from search.accounts.first_admin import has_admin, invite
from search.management.base import TermulaCommand, positive_number, stop_on_signals
from search.runtime.config import doubts
from search.runtime.processes import worker_pool
from search.site.server import listen, serve
from search.site.setup import prepare_samples
from search.site.workers import working

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")


class Command(TermulaCommand):
    help = "Run the web site and its workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
        parser.add_argument("--no-workers", action="store_true", help="leave the jobs to `termula worker`")
        parser.add_argument(
            "--processes", type=positive_number, metavar="N", help="web processes (default: one a core)"
        )

    def handle(self, *, host: str, port: int, no_workers: bool, processes: int | None, **_: Any) -> None:
        for doubt in doubts(settings.TERMULA):
            self.warn(doubt)
        stop_on_signals()
        prepare_samples()
        try:
            sockets = listen(host, port)
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try --host or --port.") from None
        name = "127.0.0.1" if host in _EVERY_ADDRESS else _as_in_url(host)
        # Whoever listens on every address means to be reached by any name, unless the names are listed.
        settings.ALLOWED_HOSTS.append("*" if host in _EVERY_ADDRESS and not settings.TERMULA.allowed_hosts else name)
        port = sockets[0].getsockname()[1]
        with nullcontext() if no_workers else working(), suppress(KeyboardInterrupt):
            self.say(f"Termula is at http://{name}:{port}/ (Ctrl-C stops it). Data folder: {settings.TERMULA.home}")
            if token := invite(to_sign_in=_is_personal(host)):
                link = (_behind_https() or f"http://{name}:{port}") + reverse("welcome", args=[token])
                purpose = "search your private documents" if has_admin() else "create the first admin"
                self.say(f"Sign in, and {purpose}. This link works once: {link}")
            serve(sockets, processes or worker_pool().size)


def _is_personal(host: str) -> bool:
    """The output of a shared site goes to logs, where a link into its admin's account must not."""
    config = settings.TERMULA
    return host in ("localhost", "127.0.0.1", "::1") and not (config.allowed_hosts or config.proxies or config.https)


def _behind_https() -> str:
    names = settings.TERMULA.allowed_hosts
    return f"https://{names[0].lstrip('.')}" if settings.TERMULA.https and names else ""


def _as_in_url(host: str) -> str:
    return f"[{ip_address(host)}]" if ":" in host else host
