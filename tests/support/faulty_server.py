"""A loopback server that causes faults. Otherwise its reply is a fixed function of the prompt."""

import json
import re
import socket
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def choice(content, finish_reason="stop", **fields):
    return {
        "choices": [{"message": {"content": content}, "finish_reason": finish_reason}],
        **fields,
    }


def fixed_reply(body):
    options = re.findall(r"^- (.*)", body["messages"][-1]["content"], re.MULTILINE)[-4:]
    return f"Answer: {options[zlib.crc32(json.dumps(body['messages']).encode()) % 4]}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with self.server.lock:
            self.server.keys.add(self.headers.get("Authorization"))
            self.server.headers |= dict(self.headers)
        data = json.dumps({"data": [{"id": "some-id", "owned_by": self.server.owner}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        server = self.server
        with suppress(ValueError, OSError):  # The client was killed midway.
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with server.lock:
                server.requests.append(body)
                server.times.append(time.monotonic())
                server.keys.add(self.headers.get("Authorization"))
                server.paths.add(self.path)
                server.headers |= dict(self.headers)
                number = len(server.requests)
                server.busy += 1
                server.most_busy = max(server.most_busy, server.busy)
            fault = server.fault(number)
            with server.lock:
                server.busy -= 1
            if fault == "hang up":
                return
            status, content, *headers = fault or (200, choice(fixed_reply(body)))
            data = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response(status)
            for name, value in [*headers, ("Content-Length", len(data))]:
                self.send_header(name, str(value))
            self.end_headers()
            for start in range(0, len(data), size := 1 if server.drip else len(data) or 1):
                self.wfile.write(data[start : start + size])
                time.sleep(server.drip)

    def log_message(self, *_):
        pass


@contextmanager
def faulty_server(fault=lambda number: None):
    """`fault` takes the request's number, and gives None, "hang up", or a status and a body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.fault, server.lock = fault, threading.Lock()
        server.requests, server.times, server.keys = [], [], set()
        server.paths, server.headers, server.owner = set(), {}, "tests"
        server.busy = server.most_busy = server.drip = 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
