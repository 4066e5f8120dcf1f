import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.small_web import KINETIC

MANAGE = str(Path(__file__).parents[2] / "manage.py")


def test_the_sdks_client_searches_reads_the_evidence_and_calculates(tmp_path):
    environment = os.environ | {"TERMULA_HOME": str(tmp_path / "home")}
    (notes := tmp_path / "notes.html").write_text(KINETIC)
    subprocess.run([sys.executable, MANAGE, "add", notes], env=environment, check=True, capture_output=True)

    def connected(*options):
        return Client(StdioServerParameters(command=sys.executable, args=[MANAGE, "mcp", *options], env=environment))

    async def converse():
        async with connected() as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {"search", "formula", "calculate"}
            [first, *_] = (await client.call_tool("search", {"query": "kinetic energy"})).structured_content["results"]
            assert (first["tex"], first["url"]) == (r"K = \frac{1}{2} m v^2", notes.as_uri())
            evidence = (await client.call_tool("formula", {"key": first["key"]})).structured_content
            assert "$m$ is the mass" in evidence["sources"][0]["passage"]
            answer = await client.call_tool("calculate", {"formula": first["key"], "values": {"m": 2, "v": "3"}})
            assert answer.structured_content["values"] == [9]
            refused = await client.call_tool("calculate", {"formula": "y = x", "values": {"z": 1}})
            assert refused.is_error and "no symbol z" in refused.content[0].text
        async with connected("--public") as client:
            assert (await client.call_tool("formula", {"key": first["key"]})).is_error

    with ThreadPoolExecutor() as thread:  # the browser tests leave an event loop running on this one
        thread.submit(asyncio.run, converse()).result()
