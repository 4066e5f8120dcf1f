"""Signing in and out, and creating the first admin."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from search.accounts import first_admin


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=first_admin.has_admin(), **context)


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if first_admin.is_invited(token):
        form: UserCreationForm[User] = UserCreationForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/welcome.html", {"form": form})
        if first_admin.accept(token, user := form.save(commit=False)):
            login(request, user)
            messages.success(request, f"Welcome, {user.username}. You can now label the results of any search.")
            return redirect("search")
    return render(request, "accounts/welcome.html", status=410)
