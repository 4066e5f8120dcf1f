"""Make the data folder ready for use. Every command that needs it calls this first."""

import logging

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from search.ingest.samples import install_sample_labels, install_samples, remove_sample_labels
from search.labels.keys import refresh_keys
from search.runtime.faults import LaterReleaseError
from search.runtime.locks import exclusively

logger = logging.getLogger(__name__)


def migrate() -> None:
    with exclusively("setup"):  # several commands may start at once, on several hosts
        executor = MigrationExecutor(connection)
        _refuse_a_later_release(executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:
                logger.warning("Upgrading the stored data, once. It may take a minute for each 10,000 documents.")
            call_command("migrate", verbosity=0, interactive=False)
        refresh_keys()
        if not settings.TERMULA.samples:
            remove_sample_labels()


def _refuse_a_later_release(loader: MigrationLoader) -> None:
    squashed = {key for migration in loader.replacements.values() for key in migration.replaces}
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys() - squashed
    if names := sorted(f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps):
        raise LaterReleaseError(", ".join(names))


def prepare_samples() -> None:
    if settings.TERMULA.samples and "library" in settings.TERMULA.sources:
        with exclusively("setup"):
            install_samples()
            install_sample_labels()
