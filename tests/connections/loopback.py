"""What both platforms' stand-ins share: a server on this computer with its own clock, and things that go wrong."""

import contextlib
import itertools
import json
import threading
import traceback
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("America/New_York")


@dataclass
class Request:
    method: str
    url: str
    headers: object
    body: str

    def __post_init__(self):
        self.path, self.query = urlsplit(self.url).path, dict(parse_qsl(urlsplit(self.url).query))

    def __contains__(self, text):
        return text in f"{self.method} {self.url} {self.body}"


@dataclass
class Answer:
    """A body that is not bytes is sent as JSON."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Drops the connection in the middle of the body.
    cut: bool = False


def web_page(status=200):
    return lambda *_: Answer(b"<!doctype html><title>Shop</title>", status, {"Content-Type": "text/html"})


def cut_off(request, answer):
    """The platform does what it was asked, but its reply is lost."""
    return Answer(answer().body, cut=True)


def never_arrives(request, answer):
    return Answer(b"Gateway timeout", 504)


def after(action):
    """Something happens in the shop just before the request arrives."""
    return lambda request, answer: (action(), answer())[1]


class Loopback:
    def __init__(self):
        self.requests, self.failures, self.ids = [], [], itertools.count(11)
        self.has_bom = False
        self._mishaps, self._ahead, self._lock = [], timedelta(), threading.RLock()
        platform = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                answer = platform.handle(Request(self.command, self.path, self.headers, body))
                content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
                content = b"\xef\xbb\xbf" * platform.has_bom + content
                self.send_response(answer.status)
                for name, value in ({"Content-Length": len(content)} | answer.headers).items():
                    self.send_header(name, str(value))
                self.close_connection = answer.cut
                with contextlib.suppress(OSError):
                    self.end_headers()
                    self.wfile.write(content[: len(content) // 2] if answer.cut else content)

            do_POST = do_GET

            def date_time_string(self, timestamp=None):
                return super().date_time_string(platform.now.timestamp())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that was killed
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
        assert not self.failures, self.failures[0]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def now(self):
        return (datetime.now(UTC) + self._ahead).replace(microsecond=0)

    def wait(self, **time):
        self._ahead += timedelta(**time)

    def at(self, text, mishap, *, skip=0, times=1):
        """`mishap(request, answer)` answers in the platform's place, for requests that hold the text."""
        self._mishaps.append([text, mishap, skip, times])

    def recover(self):
        self._mishaps.clear()

    def handle(self, request):
        with self._lock:
            self.requests.append(request)
            mishap = None
            for entry in (each for each in self._mishaps if each[0] in request):
                entry[2] -= 1
                mishap = entry[1] if -entry[3] <= entry[2] < 0 else mishap
        try:
            return (mishap or (lambda _, answer: answer()))(request, lambda: self._locked(request))
        except Exception:
            self.failures.append(traceback.format_exc())
            return Answer({}, 400)

    def _locked(self, request):
        with self._lock:
            return self.answer(request)


def cents(amount):
    return f"{amount:.2f}"
