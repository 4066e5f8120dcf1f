"""Apps whose label is not their package's name. Every database records the labels, so they cannot change."""

from django.apps import AppConfig


class Runtime(AppConfig):
    name, label = "search.runtime", "operations"


class ModelStore(AppConfig):
    name, label = "search.runtime.model_store", "training"


class Collections(AppConfig):
    name, label = "search.collections", "collecting"


class Crawls(AppConfig):
    name, label = "search.crawls", "crawling"
