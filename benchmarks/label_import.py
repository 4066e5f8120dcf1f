"""How long searches take while a 19 MB file of labels is imported on the Labels page.

python -m benchmarks.label_import
"""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.served import TERMULA, served, spread

_LABELS, _PASSWORD = 100_000, "an apt password"


def main() -> None:
    rows = (
        {"term": f"term {n // 50}", "tex": f"x_{{{n}}} = a + b", "grade": n % 3, "text_before": "words " * 18}
        for n in range(_LABELS)
    )
    data = "\n".join(map(json.dumps, rows)).encode()
    with tempfile.TemporaryDirectory() as home:
        settings = {"TERMULA_HOME": home, "TERMULA_SOURCES": "library"}
        with served(settings) as server, ThreadPoolExecutor() as pool:
            account = [TERMULA, "createsuperuser", "--noinput", "--username", "ada", "--email", "ada@example.org"]
            subprocess.run(account, env=os.environ | settings | {"DJANGO_SUPERUSER_PASSWORD": _PASSWORD}, check=True)
            admin = requests.Session()
            admin.get(f"{server.address}/sign-in")
            form = {"username": "ada", "password": _PASSWORD, "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
            admin.post(f"{server.address}/sign-in", form)
            form, began = {"csrfmiddlewaretoken": admin.cookies["csrftoken"]}, time.monotonic()
            importing = pool.submit(admin.post, f"{server.address}/labels/", form, files={"file": data})
            seconds: list[float] = []
            while not importing.done():
                reply = requests.get(f"{server.address}/api/search", {"q": f"new term {len(seconds)}"}, timeout=60)
                reply.raise_for_status()
                seconds.append(reply.elapsed.total_seconds())
                time.sleep(0.5)
    if f"{_LABELS} labels added" not in importing.result().text:
        raise SystemExit("The import failed.")
    print(f"{len(data) / 1e6:.1f} MB in {time.monotonic() - began:.0f} s")
    print(f"{len(seconds)} searches, in seconds: {spread(seconds, 2)}, slowest {max(seconds):.2f}")


if __name__ == "__main__":
    main()
