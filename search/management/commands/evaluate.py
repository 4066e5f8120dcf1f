from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from django.core.management.base import CommandError

from search.evaluation.downloads import downloads
from search.evaluation.models import Run
from search.evaluation.reports import comparison
from search.evaluation.runs import TRAINED_TERMS, Plan, carry_out, plan_run
from search.evaluation.tables import Table, all_tables, comparison_note, comparison_tables
from search.language.folding import printable
from search.management.base import TermulaCommand, positive_number, progress_bar
from search.runtime.files import replacing
from search.site.setup import prepare_samples


class Command(TermulaCommand):
    help = "Score the rankers by this site's labels, on its stored searches, and save the run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--trained-terms",
            choices=TRAINED_TERMS,
            default="auto",
            help="leave out the terms that the models were trained on, or score them by fold models"
            " (default: leave out those of the shipped models, unless no others remain)",
        )
        parser.add_argument("--with-samples", action="store_true", help="use the sample labels beside the site's own")
        parser.add_argument("--no-ablation", action="store_true", help="do not leave out each signal in turn; faster")
        parser.add_argument("--name", default="", help="a name for the saved run")
        parser.add_argument("--run", type=positive_number, metavar="N", help="show a saved run instead of making one")
        parser.add_argument("--compare", type=positive_number, metavar="N", help="compare with this saved run")
        parser.add_argument("--export", type=Path, metavar="DIR", help="write the CSV and TREC files to this folder")
        parser.add_argument("--json", action="store_true", help="print the report as a line of JSON")

    def handle(self, *, compare: int | None, export: Path | None, json: bool, **given: Any) -> None:
        earlier = _saved(compare) if compare else None
        plan = Plan(given["trained_terms"], given["with_samples"], not given["no_ablation"])
        run = _saved(given["run"]) if given["run"] else _new(plan, given["name"])
        if export:
            _export(run, export)
        changes = comparison(earlier.outcome["trials"], run.outcome["trials"]) if earlier else None
        if json:
            self.say_json({"run": run.pk, "name": run.name, "plan": run.plan, **run.summary, "comparison": changes})
            return
        for table in all_tables(run.summary):
            self.say(_as_text(table))
        self.say("\n".join(map(printable, [f"{run}, with models: {run.summary['models']}.", *run.summary["notes"]])))
        if earlier and changes:
            self.say(f"\nAgainst run {earlier.pk}. {comparison_note(changes)}\n\n")
            for table in comparison_tables(changes, earlier.pk, run.pk).values():
                self.say(_as_text(table))


def _saved(number: int) -> Run:
    if run := Run.objects.filter(pk=number, state=Run.State.FINISHED).first():
        return run
    raise CommandError(f"There is no finished run {number}.")


def _new(plan: Plan, name: str) -> Run:
    prepare_samples()
    run = plan_run(plan, name=name)
    with progress_bar(0, "terms") as bar:

        def show(run: Run) -> None:
            bar.total = run.terms_in_all
            bar.update()

        carry_out(run, show)
    if run.error:
        run.delete()
        raise CommandError(run.error)
    return run


def _export(run: Run, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as together:  # files of two runs must not mix
            for name, write in downloads(run).items():
                together.enter_context(replacing(folder / name)).write_bytes(write())
    except OSError as error:
        raise CommandError(
            f"Cannot write to {folder}: {error.strerror}. The run is saved as number {run.pk}."
        ) from None


def _as_text(table: Table) -> str:
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    if table.groups:
        rows.insert(0, ["", *(cell for group in table.groups for cell in [group] + [""] * (table.group_width - 1))])
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )
    return "\n".join(filter(None, (table.title, *lines, table.note))) + "\n\n"


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
