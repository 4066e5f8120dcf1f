import os
import subprocess
import sys

import pytest

from search.runtime.files import replacing


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    (path := tmp_path / "labels.csv").write_text("good")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("ha")
        raise OSError("full")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("labels.csv", "good")]


def test_a_link_stays_a_link_and_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with replacing(pipe) as draft:
        assert draft == pipe


def test_standard_output_is_written_to_though_it_leads_to_a_file(tmp_path):
    script = (
        "from search.runtime.files import Path, replacing\n"
        "with replacing(Path('/dev/stdout')) as draft: draft.write_text('new')"
    )
    with (tmp_path / "out").open("w+") as out:
        subprocess.run([sys.executable, "-c", script], stdout=out, check=True)
        assert out.read() == "new"
