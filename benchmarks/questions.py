"""Answer queries with models that never saw their term, and print what `termula search --json` would.

    python benchmarks/questions.py QUERIES.txt > run.jsonl

Searches use one model, trained on every judged term, so a plain search for such a term scores the training data.
This asks the library and the sources in TERMULA_SOURCES, and needs the `train` extra.
"""

import json
import os
import sys
from pathlib import Path
from unittest.mock import patch

import django


def main(queries: Path) -> None:
    from search.evaluation.folds import was_trained_on
    from search.evaluation.training.fold_models import held_out
    from search.language.terms import Term
    from search.library.access import Audience
    from search.management.queries import search_here
    from search.ranking.model_set import shipped_models
    from search.searches.options import Options
    from search.searches.search import question_of

    options, models = Options(audience=Audience.STAFF), shipped_models()
    for query in filter(None, queries.read_text("utf-8").splitlines()):
        intent = question_of(query, options).intent
        concept = (intent.guess or intent).concept
        names = (*concept.en, *concept.ja) if concept else ()
        keys = (Term(name).key for name in (intent.term.text, *names))
        trained = next((key for key in keys if was_trained_on(models, key)), "")
        with patch("search.searches.answers.active_models", return_value=held_out(models, trained)):
            print(json.dumps(search_here(query, options), ensure_ascii=False))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
    django.setup()
    main(Path(sys.argv[1]))
