"""Pages, and a SearXNG that lists them all, on loopback."""

from tests.loopback import LoopbackServer, Response


def html(body, title="Notes"):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


KINETIC = html(
    r"<h1>Energy</h1><p>The kinetic energy of a body is \[ K = \frac{1}{2} m v^2 \] where \(m\) is the mass.</p>"
    r"<p>Quite apart from that, and at some distance from it, a spring that is stretched or squeezed pushes back"
    r" with the force \(F = -k x_0\) on whatever holds it.</p>",
    title="Mechanics",
)


class SmallWeb:
    def __init__(self):
        self.engine, self.site = LoopbackServer(), LoopbackServer("127.0.0.2")
        self.engine.routes["/search"] = self._search

    def publish(self, path, content, **options):
        self.site.routes[path] = content if callable(content) else Response(content, **options)
        return self.site.url(path)

    def _search(self, request):
        paths = [path for path in self.site.routes if not path.startswith(("/robots", "/images"))]
        results = [{"url": self.site.url(path), "title": path, "content": ""} for path in paths]
        return Response.json({"results": results if request.query.get("pageno", "1") == "1" else []})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.stop()
        self.site.stop()
