"""A programmable HTTP server on loopback.

with LoopbackServer() as server:
    server.routes["/page"] = Response("<p>Hello</p>")
    server.routes["/search"] = lambda request: Response.json({"echo": request.query["q"]})
    fetch(server.url("/page"))
    assert server.paths == ["/robots.txt", "/page"]

Any other path gets the route "*", or 404. `LoopbackServer("127.0.0.2")` is a second host.
"""

import json
import select
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, unquote

from tests.needs import require


@dataclass
class Request:
    path: str
    query: dict[str, str]
    headers: Message
    client_port: int
    received_at: float


@dataclass
class Response:
    """A body of several pieces is sent as they come, and ended by closing. With `raw`, it is the whole reply."""

    body: str | bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    delay: float = 0
    raw: bool = False

    @classmethod
    def json(cls, data, status=200, **options):
        return cls(json.dumps(data), status, content_type="application/json", **options)

    @classmethod
    def redirect(cls, location, status=302):
        return cls(status=status, headers={"Location": location})


class LoopbackServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, host="127.0.0.1", tls=None):
        require(host)
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.routes = {}
        self.requests = []
        self.stopped = threading.Event()
        self.connections = set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, path=""):
        host, port = self.server_address
        return f"{self.scheme}://{host}:{port}{path}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        """Close the port and every connection, as if the network had gone."""
        self.stopped.set()
        self.shutdown()
        self.server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self.stop()


def certified(folder, *names):
    """The `tls` of a server with these host names or addresses, and the file for REQUESTS_CA_BUNDLE."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subjects = ",".join(f"{'IP' if name[0].isdigit() else 'DNS'}:{name}" for name in names)
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=loopback -addext"
    command = ["openssl", *options.split(), f"subjectAltName={subjects}", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls, str(certificate)


def closed_port_url():
    """An address that refuses connections: what being offline looks like."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(OSError):  # clients hang up on purpose
            super().handle()
        self.server.connections.discard(self.connection)

    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = Request(unquote(path), dict(parse_qsl(query)), self.headers, self.client_address[1], time.monotonic())
        self.server.requests.append(request)
        route = self.server.routes.get(request.path) or self.server.routes.get("*") or Response("Not found", 404)
        response = route(request) if callable(route) else route
        self.server.stopped.wait(response.delay)
        self._send(response)

    def do_CONNECT(self):
        """As a proxy: the route "host:port" is the server that the tunnel leads to, or a refusal."""
        self.server.requests.append(Request(self.path, {}, self.headers, self.client_address[1], time.monotonic()))
        target = self.server.routes.get(self.path) or Response("Forbidden", 403)
        if isinstance(target, Response):
            return self._send(target)
        self._send(Response(b"HTTP/1.1 200 OK\r\n\r\n", raw=True))
        with socket.create_connection(target.server_address) as far:
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        return None

    def _send(self, response):
        body = response.body.encode() if isinstance(response.body, str) else response.body
        is_whole = isinstance(body, bytes)
        if not response.raw:
            framing = {"Content-Length": str(len(body))} if is_whole else {"Connection": "close"}
            self.send_response(response.status)
            for name, value in ({"Content-Type": response.content_type} | framing | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
        for piece in [body] if is_whole else body:
            self.wfile.write(piece)
        self.close_connection |= response.raw

    def log_message(self, *_):
        pass
