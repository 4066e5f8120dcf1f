"""Signing in and out, and creating the first admin."""

import unicodedata
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from search.accounts import first_admin, throttling
from search.accounts.visitors import visitor_of
from search.runtime.config import CONTACT_FORMS, contact_in
from search.runtime.translation import translated
from search.sources.contact import store_contact
from search.views.access import IS_OWNER
from search.views.refusals import refusal


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        facts = {"has_admin": first_admin.has_admin(), "is_private": settings.TERMULA.private}
        return super().get_context_data(**facts, **context)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # As the form reads it, or each other spelling of a name would have attempts of its own.
        attempt = visitor_of(request), unicodedata.normalize("NFKC", request.POST.get("username", "").strip())
        if not throttling.may_try(*attempt):
            seconds = int(throttling.MEMORY.total_seconds())
            message = f"Signing in has failed too often. Try again in {seconds // 60} minutes."
            response = refusal(request, 429, "Too many attempts", message)
            response["Retry-After"] = seconds
            return response
        if not (form := self.get_form()).is_valid():
            return self.form_invalid(form)
        throttling.succeeded(*attempt)
        return self.form_valid(form)


class ContactForm(forms.Form):
    contact = forms.CharField(required=False, max_length=200, help_text=_("Sent to the sites that Termula asks."))

    def clean_contact(self) -> str:
        contact = contact_in(typed := self.cleaned_data["contact"])
        if typed and not contact:
            raise forms.ValidationError(translated(f"Give {CONTACT_FORMS}."))
        return contact


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if first_admin.is_invited(token):
        data = request.POST if request.method == "POST" else None
        form: UserCreationForm[User] = UserCreationForm(data)
        site = ContactForm(data)
        if not (form.is_valid() and site.is_valid()):
            context = {"form": form, "site": None if settings.TERMULA.contact else site}
            return render(request, "accounts/welcome.html", context)
        if first_admin.accept(token, user := form.save(commit=False)):
            if contact := site.cleaned_data["contact"]:
                store_contact(contact)
            login(request, user)
            messages.success(request, f"Welcome, {user.username}. You can now label the results of any search.")
            return redirect("search")
    return render(request, "accounts/welcome.html", status=410)


@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "GET" and (owner := first_admin.redeem(token)):
        login(request, owner)
        return redirect("search")
    if request.method == "GET" and first_admin.is_invited(token):
        request.session.cycle_key()
        request.session[IS_OWNER] = True
        messages.success(request, "You are signed in: your searches now include your private documents.")
    return welcome(request, token)
