from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from extraction.document import SURE_CONFIDENCE
from search.ingest.extracts import extract_files
from search.language.folding import printable
from search.management.base import TermulaCommand, progress_bar


class Command(TermulaCommand):
    help = "Read the formulas out of PDF, office, EPUB, HTML, LaTeX, notebook and text files. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a file")
        parser.add_argument("--overlay", action="store_true", help="draw what was found onto each page of a PDF")
        parser.add_argument(
            "--overlay-dir",
            type=Path,
            metavar="DIR",
            help="where those pages go (default: overlays); implies --overlay",
        )

    def handle(self, *, files: list[str], json: bool, overlay: bool, overlay_dir: Path | None, **_: Any) -> None:
        failures = 0
        with progress_bar(len(files), "files") as bar:
            for report in extract_files(files, overlay_dir or (Path("overlays") if overlay else None)):
                bar.update()
                failures += "error" in report
                for problem in [report["error"]] if "error" in report else report["warnings"]:
                    self.warn(f"{report['source']}: {problem}")
                if json:
                    self.say_json(report)
                elif "error" not in report:
                    self.say(_for_people(report))
        if failures == len(files):
            raise SystemExit(1)


def _for_people(report: dict[str, Any]) -> str:
    lines = [f"{report['source']}: {report['title'] or 'untitled'} ({len(report['formulas'])} formulas)"]
    for formula in report["formulas"]:
        page = f"p. {formula['page']:<4} " if formula["page"] else ""
        kind = "display" if formula["display"] else "inline"
        number = f"   ({formula['number']})" if formula["number"] else ""
        doubt = "   [uncertain]" if formula["confidence"] < SURE_CONFIDENCE else ""
        shown = formula["tex"] or f"image: {(formula['image_url'] or 'on the page')[:80]}"
        lines.append(f"  {page}{kind:8}{shown}{number}{doubt}")
    if "overlays" in report:
        lines.append(f"  Marked pages are in {report['overlays']}")
    return "\n".join(map(printable, lines))
