import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("ci", "status", "said"),
    [("", 0, "NOT TESTED (1 skipped): this machine lacks no-such-program"), ("1", 1, "1 error")],
)
def test_a_missing_program_is_said_loudly_and_fails_in_ci(tmp_path, ci, status, said):
    (tmp_path / "test_one.py").write_text("import pytest\n@pytest.mark.needs('no-such-program')\ndef test_one(): pass")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.needs"]
    environment = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == status and said in done.stdout
