"""Labels in Django's admin. Edits there are signed and recorded like any other."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator

from search.labels.history import LabelError, bare_tex, check_drawable, remove, store
from search.labels.models import Change, Grade, Label
from search.labels.terms import usable_labels
from search.language.framing import QueryError, parse_term

if TYPE_CHECKING:
    _Form = forms.ModelForm[Label]
    _Admin = admin.ModelAdmin[Any]
else:  # these classes take no type arguments at run time
    _Form, _Admin = forms.ModelForm, admin.ModelAdmin

admin.site.site_header = admin.site.site_title = "Termula"


class LabelForm(_Form):
    class Meta:
        model = Label
        fields = ["term", "tex", "image_url", "grade", "corrected_tex", "made_by"]
        widgets = {
            **dict.fromkeys(("term", "image_url"), forms.TextInput({"size": 60})),
            **dict.fromkeys(("tex", "corrected_tex"), forms.Textarea({"rows": 3, "cols": 80})),
        }

    def clean_term(self) -> str:
        try:
            return parse_term(self.cleaned_data["term"]).text
        except QueryError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_tex(self) -> str:
        return bare_tex(self.cleaned_data["tex"])

    def clean_corrected_tex(self) -> str:
        try:
            check_drawable(tex := bare_tex(self.cleaned_data["corrected_tex"]))
        except LabelError as error:
            raise forms.ValidationError(str(error)) from None
        return tex

    def clean(self) -> None:
        if self.errors:
            return
        label = Label(**self.cleaned_data)
        label.derive_keys()
        if not (label.tex or label.image_url):
            raise forms.ValidationError("Give the formula’s TeX.")
        if label.grade is None and not label.corrected_tex:
            raise forms.ValidationError("Give a grade or a correction.")
        twins = Label.objects.filter(term_key=label.term_key, formula_key=label.formula_key, is_sample=False)
        if twins.exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("This term already has a label for this formula.")


@admin.register(Label)
class LabelAdmin(_Admin):
    form = LabelForm
    list_display = ["term", "formula", "grade", "made_by", "author", "labelled_at", "is_sample"]
    list_filter = ["grade", "made_by", "is_sample", "author", "labelled_at"]
    search_fields = ["term", "tex", "corrected_tex", "url"]
    readonly_fields = ["author", "labelled_at", "url", "page"]
    ordering = ["is_sample", "-labelled_at"]

    @admin.display(ordering="tex")
    def formula(self, label: Label) -> str:
        return Truncator(label.shown_tex or label.image_url).chars(90)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Label]:
        return usable_labels(with_samples=True).order_by(*self.ordering)

    def has_change_permission(self, request: HttpRequest, label: Label | None = None) -> bool:
        """The samples are the release's own, and are put back as they were at the next start."""
        return not (label and label.is_sample) and super().has_change_permission(request, label)

    def has_delete_permission(self, request: HttpRequest, label: Label | None = None) -> bool:
        return not (label and label.is_sample) and super().has_delete_permission(request, label)

    def save_model(self, request: HttpRequest, label: Label, form: LabelForm, change: bool) -> None:
        if form.has_changed():
            label.author, label.labelled_at = request.user.get_username(), timezone.now()
            earlier = Label.objects.filter(pk=label.pk).first()
            label.derive_keys()
            if earlier and (earlier.term_key, earlier.formula_key) != (label.term_key, label.formula_key):
                remove(earlier, label.author)
            store(label, label.author)

    def delete_model(self, request: HttpRequest, label: Label) -> None:
        remove(label, request.user.get_username())

    def delete_queryset(self, request: HttpRequest, labels: QuerySet[Label]) -> None:
        for label in labels:
            self.delete_model(request, label)


@admin.register(Change)
class ChangeAdmin(_Admin):
    """A record: it can be read and no more."""

    list_display = ["made_at", "__str__", "was", "became", "author", "undone_at"]
    list_filter = ["author", "made_at"]

    def was(self, change: Change) -> str:
        return _described(change.before)

    def became(self, change: Change) -> str:
        return _described(change.after)

    def _never(self, *_: Any, **__: Any) -> bool:
        return False

    has_add_permission = has_change_permission = has_delete_permission = _never


def _described(fields: dict[str, Any] | None) -> str:
    if fields is None:
        return "no label"
    grade = "ungraded" if fields["grade"] is None else Grade(fields["grade"]).name.lower()
    return f"{grade}: {Truncator(fields['corrected_tex'] or fields['tex'] or fields['image_url']).chars(60)}"
