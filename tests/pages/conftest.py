"""Headless Chromium, and a real server on loopback."""

import shutil
import socket
import threading
from types import SimpleNamespace

import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from antecede.pipeline import Pipeline
from antecede.runtime.encoder import Encoder
from antecede.service import app, models

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESK = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Open an address. The test fails if a script does, or if anything else is loaded."""
    pages, faults = [], []

    def opened(address, *, phone=False):
        def check(request):
            own = address.removesuffix("docs") if address.startswith("http") else address
            if not request.url.startswith(own):
                faults.append(request.url)

        pages.append(page := browser.new_page(**(PHONE if phone else DESK)))
        page.on("pageerror", faults.append)
        page.on("request", check)
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def faults():
    """What axe-core finds, light and dark, and whether the page is wider than its window."""

    def found(page):
        listed = []
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            for fault in Axe().run(page).response["violations"]:
                listed += [(scheme, fault["id"], node["html"]) for node in fault["nodes"]]
        width = page.evaluate("document.documentElement.scrollWidth")
        return listed + ["too wide"] * (width > page.viewport_size["width"])

    return found


@pytest.fixture(scope="module")
def _server(load):
    """It has every model but roberta-large, and `fast` stands in for `accurate`."""
    runs, resolve = [], Pipeline._resolve

    def counted(pipeline, request, *others):
        runs.append(request.text.source)
        return resolve(pipeline, request, *others)

    def loaded(name, **_):
        runs.append(f"load {name}")
        return load("fast" if name == "accurate" else name)

    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as listener:
        patch.setattr(Pipeline, "_resolve", counted)
        patch.setattr(models, "load", loaded)
        patch.setattr(Encoder, "is_downloaded", lambda _: False)
        config = uvicorn.Config(app.create_app(models.Settings("fast")), log_level="warning")
        running = uvicorn.Server(config)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield SimpleNamespace(address=f"http://127.0.0.1:{listener.getsockname()[1]}/", runs=runs)
        running.should_exit = True
        thread.join()


@pytest.fixture
def server(_server):
    """Its `runs` are the texts that it has resolved, and the resolvers that it has loaded."""
    _server.runs.clear()
    return _server
