"""Write a small data folder with this release, for every later one to open.

    python -m tests.stored.write_folder tests/stored/folders/format-3.tar.xz

Add a folder when the stored format changes. Never rewrite or remove an earlier one.
"""

import os
import sys
import tarfile
import tempfile
from pathlib import Path
from unittest.mock import patch

import django

from tests.small_web import KINETIC, SmallWeb, html

PASSWORD = "an apt password"
LABELS = r"""term,tex,grade,corrected_tex,made_by,author,labelled_at
kinetic energy,F = -k x_0,right,F = -k x,model,ada,2026-12-25 12:00
kinetic energy,K = \frac{1}{2} m v^2,wrong,,model,ada,2026-12-25 12:00
正定値行列,x^T A x > 0,right,,model,ada,2026-12-25 12:00
"""


def fill(scratch):
    from django.contrib.auth.models import User
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.core.management import call_command

    from search.classification.verdicts import correct
    from search.collections import store
    from search.evaluation.training import examples, learned
    from search.ingest.imports import add
    from search.ingest.items import uploaded_item
    from search.ingest.samples import FOLDER
    from search.library.models import Document
    from search.site.setup import migrate

    migrate()
    User.objects.create_superuser("ada", password=PASSWORD)
    files = {"ノート.pdf": (FOLDER / "notes" / "ja-lecture-notes.pdf").read_bytes()}
    for number in range(3):
        files[f"ring-{number}.md"] = (
            f"# Rings {number}\n\nAn ideal absorbs products: $$r I_{number} \\subset I$$".encode()
        )
        files[f"wave-{number}.html"] = html(rf"<p>Its frequency is \[f = {number + 1} / T\]</p>", "Waves").encode()
    uploads = [uploaded_item(SimpleUploadedFile(name, data)) for name, data in files.items()]
    added = {outcome.source: outcome.document for outcome in add(uploads)}
    correct(Document.objects.get(pk=added["wave-0.html"]), "physics", "blog")
    store.collect("Rings", [added["ring-0.md"], added["ring-1.md"]])
    call_command("search", "kinetic energy")
    (scratch / "labels.csv").write_text(LABELS, "utf-8")
    call_command("labels", "import", str(scratch / "labels.csv"))
    few = [example for example in examples.load_examples(examples.shipped_file()) if len(example.image_grades)][:6]
    examples.save_examples(few, scratch / "examples.npz")
    with (
        patch.object(examples, "shipped_file", lambda: scratch / "examples.npz"),
        patch.multiple(learned, TREES=20, LIKELIHOOD_TREES=9),
    ):
        call_command("evaluate", "--no-ablation")
        call_command("train")
    call_command("train", "--use", "1")
    django.db.connection.cursor().execute("VACUUM")
    django.db.connections.close_all()


def main():
    with tempfile.TemporaryDirectory() as scratch, SmallWeb() as web:
        home = Path(scratch, "home")
        web.publish("/mechanics", KINETIC)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="search.settings",
            TERMULA_HOME=str(home),
            TERMULA_SAMPLES="off",
            TERMULA_SOURCES="library searxng",
            TERMULA_SEARXNG_URL=web.engine.url(),
            TERMULA_ALLOW_NETWORKS="127.0.0.0/8",
        )
        django.setup()
        fill(Path(scratch))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            for path in sorted(home.iterdir()):
                archive.add(path, path.name)


if __name__ == "__main__":
    main()
