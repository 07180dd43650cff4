"""Start a real model server on loopback."""

import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

from support.faulty_server import free_port


@contextmanager
def serving(*command):
    """Give the server's `base_url` once it is healthy."""
    port = free_port()
    address = ["--host", "127.0.0.1", "--port", port]
    with subprocess.Popen(list(map(str, [*command, *address]))) as server:
        try:
            for _ in range(600):
                assert server.poll() is None
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
