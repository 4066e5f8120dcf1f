"""What some tests need of the machine. Without it they are skipped, and the run ends by saying so; in CI they fail.

Mark a test with `@pytest.mark.needs("pandoc")`. A fixture, or a module before its imports, calls `require`.
"""

import os
import shutil
import socket
from collections import Counter
from functools import cache
from importlib import import_module

import pytest

MISSING = "this machine lacks "
_LIBRARIES = {
    "libsvm": "LIBSVM, which takes a C++ compiler and Python's headers to install",
    "lightgbm": "LightGBM, which needs OpenMP (libgomp1 on Debian, libomp in Homebrew)",
}
_OTHER_NAMES = {
    "chromium": (
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    )
}


def program(name):
    return next(filter(None, map(shutil.which, (name, *_OTHER_NAMES.get(name, ())))), None)


def require(*names):
    """Each is a program, one of the libraries above, or a loopback address."""
    for name in names:
        if not _is_there(name):
            reason = (
                MISSING + _LIBRARIES.get(name, name) + f" (sudo ifconfig lo0 alias {name})" * name.startswith("127.")
            )
            if os.environ.get("CI"):
                pytest.fail(reason, pytrace=False)
            pytest.skip(reason, allow_module_level=True)


@cache
def _is_there(name):
    try:
        if name in _LIBRARIES:
            return bool(import_module(name))
        if name.startswith("127."):  # macOS has only 127.0.0.1
            with socket.create_server((name, 0)):
                return True
    except (ImportError, OSError):
        return False
    return bool(program(name))


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*names): programs or libraries without which the test cannot run")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        require(*marker.args)


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(each.longrepr[2].partition(MISSING)[2] for each in terminalreporter.stats.get("skipped", ()))
    for lacking, count in reasons.items():
        if lacking:
            terminalreporter.write_line(f"NOT TESTED ({count} skipped): {MISSING}{lacking}", yellow=True, bold=True)
