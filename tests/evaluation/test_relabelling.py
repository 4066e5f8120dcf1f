import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from search.evaluation.trials import ranking_input
from search.formulas.keys import formula_key
from search.ingest.samples import FOLDER, install_sample_labels
from search.labels.history import undoable
from search.labels.keys import refresh_keys
from search.labels.models import Change, Label
from search.labels.terms import labelled_terms
from search.language.terms import Term
from search.library.models import Formula
from search.searches.models import Search
from tests.labelling import BURIED, NOTES, TERM, label, mark, search, texs
from tests.small_web import KINETIC, html


@pytest.fixture
def notes(add_page):
    return add_page(NOTES)


def buried(staff_client):
    """It stands too far from the term to be ranked at all."""
    return staff_client.get("/labels/term", {"q": TERM, "find": BURIED}).context["results"][0]


def undo(client, result):
    return mark(client, result, undo=Change.objects.filter(undone_at=None).latest("pk").pk)


def test_a_right_answer_comes_first_from_far_below_for_every_spelling_of_the_term(notes, client, staff_client):
    before = texs(search(client))
    assert BURIED not in before
    mark(staff_client, buried(staff_client), grade=2)

    after = search(client, "Kinetic-Energies")
    assert texs(after) == [BURIED, *before[:9]]
    assert after[0]["label"]["note"] == "Confirmed by this site’s staff."
    assert "author" not in after[0]["label"]
    assert search(staff_client)[0]["label"]["author"] == "ada"
    assert texs(search(client, top=1)) == [BURIED]
    assert search(client, "school")[0]["label"] is None


def test_a_wrong_answer_is_hidden_until_undone_and_staff_still_see_it(notes, client, staff_client):
    before = search(client, top=11)
    mark(staff_client, before[0], grade=0)
    assert texs(search(client)) == texs(before[1:])
    assert before[0]["key"] not in client.get("/", {"q": TERM}).text
    assert "1 hidden from visitors" in staff_client.get("/", {"q": TERM}).text

    undo(staff_client, before[0])
    assert texs(search(client)) == texs(before[:10])
    assert not Label.objects.exists()


def test_undo_goes_back_a_step_at_a_time_and_refuses_a_stale_step(notes, staff_client):
    first = search(staff_client)[0]
    for grade in (2, 1, "none", 0):
        mark(staff_client, first, grade=grade)
    assert "changed since" in mark(staff_client, first, undo=Change.objects.earliest("pk").pk).text
    steps = []
    for _ in range(4):
        undo(staff_client, first)
        steps.append(list(Label.objects.values_list("grade", flat=True)))
    assert steps == [[], [1], [2], []]


def test_nobody_undoes_a_colleagues_label(notes, staff_client, admin_client):
    first = search(staff_client)[0]
    mark(staff_client, first, grade=2)
    offered = ['name="undo"' in each.get("/", {"q": TERM}).text for each in (staff_client, admin_client)]
    assert offered == [True, False]
    assert "made by ada" in undo(admin_client, first).text
    assert Label.objects.get().grade == 2


def test_a_correction_made_under_another_term_stays_in_view_while_labelling(notes, staff_client):
    first = search(staff_client)[0]
    mark(staff_client, first, "school", tex="K = q")
    assert "K = q</textarea>" in mark(staff_client, first, grade=2).text
    assert "K = q</textarea>" in staff_client.get("/labels/term", {"q": TERM}).text


def test_labels_that_meet_under_a_new_reader_keep_both_grade_and_correction(db):
    Label(term=TERM, tex="a", corrected_tex="K = x").save()
    label((TERM, "b", 2))
    Label.objects.update(tex="K = y", reader_version=0)
    refresh_keys()
    assert list(Label.objects.values_list("grade", "corrected_tex")) == [(2, "K = x")]


def test_the_command_line_follows_labels_and_does_not_pass_a_model_off_as_a_person(notes, capsys):
    label((TERM, "T=p^{2}/2m", 2), made_by="model")
    call_command("search", TERM, "--top", "1")
    printed = capsys.readouterr().out
    assert f"TeX: {BURIED}" in printed.partition(" 2. ")[0]
    assert "Marked right by a model, not by a person." in printed


def test_a_correction_is_shown_and_is_one_formula_with_its_twin(add_page, client, staff_client):
    add_page(html(r"<p>The kinetic energy is \[ K = \frac{1}{2} m v2 \]</p>"), "misread.html")
    [misread] = search(client)
    assert "cannot be drawn" in mark(staff_client, misread, tex=r"\frac{1").text
    mark(staff_client, misread, tex=r"$K = \frac12 m v^2$")
    mark(staff_client, misread, grade=2)
    add_page(KINETIC)
    assert texs(search(client)) == [r"K = \frac12 m v^2", "F = -k x_0"]
    assert labelled_terms()[0].grades == {misread["key"]: 2, formula_key(r"K=\frac{1}{2}mv^2"): 2}


def test_marking_a_misreading_wrong_does_not_hide_the_formula_that_it_was_corrected_to(add_page, client, staff_client):
    add_page(html(r"<p>The kinetic energy is \[ K = \frac{1}{2} m v2 \]</p>"), "misread.html")
    [misread] = search(client)
    mark(staff_client, misread, tex=r"K = \frac12 m v^2")
    mark(staff_client, misread, grade=0)
    add_page(KINETIC)
    assert formula_key(r"K = \frac12 m v^2") in [result["key"] for result in search(client)]


def test_a_label_follows_its_place_when_the_formula_is_read_differently(notes, add_page, client, staff_client):
    mark(staff_client, buried(staff_client), grade=2)
    better = r"T = \frac{p^2}{2m}"
    add_page(NOTES.replace(BURIED, better).replace("<p>The", r"<p>A new opening, \(a+b+c=d\).</p><p>The"))
    assert search(client)[0]["tex"] == better
    assert labelled_terms()[0].grades[formula_key(better)] == 2

    add_page(NOTES.replace(BURIED, "W = F s + 0").replace("With momentum it reads", "Work is"))
    assert {result["label"] is None for result in search(client, top=50)} == {True}


def test_a_label_in_a_pdf_follows_its_box(add_page, client, staff_client):
    add_page((FOLDER / "notes" / "mechanics-handout.pdf").read_bytes(), "handout.pdf")
    chosen = search(client)[3]
    mark(staff_client, chosen, grade=2)
    stored = Label.objects.get()
    stored.tex, stored.box = "as an older reader had it", [side + 1 for side in stored.box]
    stored.save()
    assert search(client)[0]["tex"] == chosen["tex"]


def test_keys_are_worked_out_again_when_their_rules_change(notes, client, staff_client):
    mark(staff_client, buried(staff_client), grade=2)
    old = {"term_key": "old", "formula_key": "older"}
    Label.objects.update(**old, url="", reader_version=0)
    Change.objects.update(**old)
    Search.objects.update(term_key="old")
    refresh_keys()
    [first] = search(client, top=1)
    assert first["tex"] == BURIED
    assert undoable(Term(TERM).key, [first["key"]])


def test_a_formula_that_is_only_an_image_can_be_labelled_and_given_tex(web, workers, client, staff_client):
    picture = io.BytesIO()
    Image.new("L", (160, 40)).save(picture, "PNG")
    web.publish("/images/img1.png", picture.getvalue(), content_type="image/png")
    web.publish("/old", html('<p>The kinetic energy is</p><p><img class="math" src="/images/img1.png"></p>'))
    [image] = search(client)
    assert image["tex"] is None
    mark(staff_client, image, grade=2)
    assert search(client)[0]["label"]["grade"] == 2
    mark(staff_client, image, tex="K = m v^2 / 2")
    assert texs(search(client)) == ["K = m v^2 / 2"]


def test_a_right_answer_and_its_stored_search_outlive_the_sources_list(web, workers, client, staff_client):
    web.publish("/mechanics", KINETIC)
    right = search(client)[0]
    mark(staff_client, right, grade=2)
    Search.objects.update(expires_at=timezone.now() - timedelta(days=400))
    del web.site.routes["/mechanics"]

    assert texs(search(client)) == [right["tex"]]
    assert Search.objects.count() == 2
    assert [hit.url for hit in ranking_input(Term(TERM))[1]] == [right["url"]]


def test_sample_labels_never_move_a_result_and_go_when_samples_are_off(add_page, client, configure):
    configure(samples=True)
    add_page(html(r"<p>A positive definite matrix has \[ (AB)^T = B^T A^T \] and also \(x^T A x > 0\).</p>"))
    install_sample_labels()
    assert set(Label.objects.values_list("made_by", "is_sample")) == {("model", True)}
    assert texs(search(client, "positive definite matrix")) == ["(AB)^T = B^T A^T", "x^T A x > 0"]
    assert labelled_terms() == []
    assert labelled_terms(with_samples=True)
    configure(samples=False)
    assert labelled_terms(with_samples=True) == []


@pytest.mark.parametrize("action", [{"grade": 3}, {}, {"undo": "x"}, {"grade": 2, "key": "gone"}, {"q": ""}])
def test_a_bad_request_is_explained_and_changes_nothing(notes, staff_client, action):
    reply = mark(staff_client, search(staff_client)[0], **action)
    assert (reply.status_code, reply.text[-1]) == (400, ".")
    assert not Label.objects.exists()


def test_the_queue_brings_first_places_first_and_drops_what_is_judged(notes, add_page, staff_client):
    add_page(html(r"<p>The variance is \[ E[(X - \mu)^2] \] or \[ E[X^2] - \mu^2 \]</p>"), "variance.html")
    first = search(staff_client)[0]
    search(staff_client, "variance")

    def waiting():
        results = staff_client.get("/labels/queue").context["results"]
        return [(result["term"], result["place"]) for result in results[:3]]

    assert waiting() == [("variance", 1), (TERM, 1), ("variance", 2)]
    mark(staff_client, first, grade=1)
    assert waiting() == [("variance", 1), ("variance", 2), (TERM, 2)]


@pytest.mark.parametrize("wanted", ["p^{2}/2m", "p^2 /2m"])
def test_any_formula_of_a_terms_documents_can_be_found(notes, staff_client, wanted):
    assert Formula.objects.count() > 10
    assert texs(staff_client.get("/labels/term", {"q": TERM, "find": wanted}).context["results"]) == [BURIED]


def test_djangos_admin_filters_and_edits_labels_on_the_record(notes, client, staff_client):
    label((TERM, BURIED, 0), (TERM, "a = b + c", 1), made_by="model")
    listed = staff_client.get("/admin/labels/label/", {"grade__exact": 0}).context["cl"].result_list
    [wrong] = listed
    address, fields = f"/admin/labels/label/{wrong.pk}/change/", {"term": TERM, "grade": 2, "made_by": "person"}
    assert "already has a label" in staff_client.post(address, fields | {"tex": "a=b+c"}).text
    assert staff_client.post(address, fields | {"tex": BURIED}).status_code == 302
    assert search(client)[0]["tex"] == BURIED
    assert f"wrong: {BURIED}" in staff_client.get("/admin/labels/change/").text
