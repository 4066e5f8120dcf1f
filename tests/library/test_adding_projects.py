import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from search.ingest.imports import add
from search.ingest.items import expand, uploaded_item
from search.ingest.projects import is_affected
from search.library.conversions import stored_reading
from search.library.models import Document

FILES = {
    "main.tex": r"\documentclass{article}\usepackage{signs}\begin{document}\input{parts/one}\end{document}",
    "signs.sty": r"\newcommand\speed{v_0}",
    "parts/one.tex": r"So \[\speed = 3\]",
}


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def library():
    return {
        row.url.rpartition("/")[2]: [each.tex for each in stored_reading(row.original_id).document.formulas]
        for row in Document.objects.filter(is_gone=False)
    }


def statuses(items):
    return sorted(outcome.status for outcome in add(items))


def test_a_folders_project_is_one_document_that_follows_its_parts(db, tmp_path):
    save(tmp_path, FILES | {"alone.tex": "So $a$."})
    assert statuses(expand([str(tmp_path)])) == ["added", "added"]
    assert library() == {"main.tex": ["v_0 = 3"], "alone.tex": ["a"]}
    assert statuses(expand([str(tmp_path)])) == ["unchanged", "unchanged"]
    save(tmp_path, {"signs.sty": r"\newcommand\speed{u}"})
    changed = [item for item in expand([str(tmp_path)]) if is_affected(item, [tmp_path / "signs.sty"])]
    assert statuses(changed) == ["unchanged", "updated"]
    assert library()["main.tex"] == ["u = 3"]


def test_a_chapter_that_was_a_document_gives_way_to_its_project(db, tmp_path):
    save(tmp_path, FILES)
    assert statuses(expand([str(tmp_path / "parts")])) == ["added"]
    assert statuses(expand([str(tmp_path)])) == ["added", "gone"]
    assert list(library()) == ["main.tex"]


def test_uploads_are_one_project_though_they_lose_their_folders(db):
    def uploads(files):
        return [uploaded_item(SimpleUploadedFile(name, content.encode())) for name, content in files.items()]

    assert statuses(uploads(FILES | {"refs.bib": "@book{a}", "note.md": "So $n$."})) == ["added", "added"]
    assert library() == {"main.tex": ["v_0 = 3"], "note.md": ["n"]}
    [alone] = add(uploads({"signs.sty": FILES["signs.sty"]}))
    assert "together with its main file" in alone.error


def test_a_folder_gives_its_office_files_sites_and_archives_of_latex(db, tmp_path):
    word = {"[Content_Types].xml": "<t/>", "word/document.xml": "<d><p><oMath><r><t>w=1</t></r></oMath></p></d>"}
    site = {"myst.yml": "math:\n  '\\k': k_B", "pages/a.md": r"So $\k$."}
    save(
        tmp_path,
        site | {"a.docx": zipped(word), "~$a.docx": "lock", "a.zip": zipped(FILES), "b.zip": zipped({"b": ""})},
    )
    assert statuses(expand([str(tmp_path)])) == ["added"] * 3
    assert library() == {"a.docx": ["w = 1"], "a.zip": ["v_0 = 3"], "a.md": ["k_B"]}
    [named] = add(expand([str(tmp_path / "b.zip")]))
    assert "holds no LaTeX" in named.error


def test_a_search_reads_slides_on_the_web(web, workers, client):
    shapes = "<sp><p><r><t>Kinetic energy</t></r></p></sp><sp><p><r><t>The kinetic energy is</t></r></p>"
    slides = {
        "[Content_Types].xml": "<t/>",
        "ppt/presentation.xml": '<p xmlns:r="a/relationships"><sldIdLst><sldId r:id="a"/></sldIdLst></p>',
        "ppt/_rels/presentation.xml.rels": '<r><r Id="a" Target="1.xml"/></r>',
        "ppt/1.xml": f"<s>{shapes}<p><m><oMathPara><oMath><r><t>K=mvv/2</t></r></oMath></oMathPara></m></p></sp></s>",
    }
    url = web.publish("/download", zipped(slides), content_type="application/octet-stream")
    first = client.get("/api/search", {"q": "kinetic energy"}).json()["results"][0]
    assert (first["tex"], first["page"], first["link"]) == ("K = mvv/2", 1, url)
    assert "Slide&nbsp;1" in client.get("/", {"q": "kinetic energy"}).text
