"""Clients that hang up or stall, against a real server on loopback."""

import json
import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from commands import ANTECEDE, LRC

from antecede.service import app as service


@pytest.fixture(scope="module")
def port():
    app = service.create_app(service.Settings("lrc", upload_seconds=1))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@contextmanager
def posted(port, body, length=None):
    head = "POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection(("127.0.0.1", port), timeout=60) as client:
        client.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n{body}".encode())
        httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False)  # So it has been heard.
        yield client


def post(port, body):
    address, kind = f"http://127.0.0.1:{port}/v1/resolve", {"Content-Type": "application/json"}
    return httpx.post(address, content=body, headers=kind, timeout=60, trust_env=False)


def test_the_work_of_clients_that_have_gone_is_dropped(port, monkeypatch):
    begun, real = [], service.resolve_row

    def endless(pipeline, row, explain, progress):
        begun.append(row.text)
        for _ in range(12_000 * (row.text == "running")):
            progress(0)
            time.sleep(0.01)
        return real(pipeline, row, explain, progress)

    monkeypatch.setattr(service, "resolve_row", endless)
    with posted(port, '{"text": "running"}'):
        for _ in range(12):  # more than the queue holds
            with posted(port, '{"text": "waiting"}'):
                pass
        httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False)
    assert (post(port, '{"text": "next"}').status_code, begun) == (200, ["running", "next"])


def test_a_stalled_upload_is_ended(port):
    with posted(port, '{"te', 100) as client, client.makefile("rb") as answer:
        head, body = answer.read().split(b"\r\n\r\n")
    assert (head[9:12], "1 seconds" in json.loads(body)["error"]) == (b"408", True)


def test_odd_metadata(port):
    assert post(port, '{"text": "a", "n": NaN}').json()["meta"] == {"n": None}
    assert post(port, f'{{"text": "a", "id": {"[" * 600}{"]" * 600}}}').status_code == 422


def test_the_command_checks_hosts_and_sigterm_waits_for_no_client():
    arguments = [*ANTECEDE, "serve", "--port", "0", "--upload-seconds", "600", *LRC]
    arguments += ["--allow-host", "proxy.example"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            for host, status in (("other.example", 400), ("Proxy.example:443", 200)):
                address, headers = f"http://127.0.0.1:{port}/healthz", {"Host": host}
                assert httpx.get(address, headers=headers, trust_env=False).status_code == status
            with posted(port, '{"te', 100) as client:
                server.terminate()
                server.wait(60)
                assert client.recv(12) == b"HTTP/1.1 503"
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
