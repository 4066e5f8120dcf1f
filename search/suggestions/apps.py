from django.apps import AppConfig


class SuggestionsConfig(AppConfig):
    name = "search.suggestions"

    def ready(self) -> None:
        from search.library.signals import conversion_saved
        from search.suggestions.entries import file_phrases

        conversion_saved.connect(file_phrases)
