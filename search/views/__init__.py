"""Thin views: parse the request, call one function, present what it returns."""
