"""These tests hold for any weights: they check structure, offsets, errors and escaping."""

import shutil
from types import SimpleNamespace

import pytest

from pipelines import ask, predict
from pipelines.cli import main
from pipelines.loading import load_pipeline


@pytest.fixture(scope="session")
def untrained(tiny_model):
    return load_pipeline(str(tiny_model), "cpu")


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `ernie-drop` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def use_pipeline(monkeypatch):
    def use(qa):
        for module in (ask, predict):
            monkeypatch.setattr(module, "load_pipeline", lambda model, device: qa)
        return qa

    return use


@pytest.fixture
def qa(untrained, use_pipeline):
    """A tiny model, which the command then uses without loading it again."""
    return use_pipeline(untrained)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture
def tab(browser):
    """A page, with the addresses that it requested and the errors that its scripts raised."""
    page = browser.new_page()
    page.requested, page.errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.errors.append(error))
    yield page
    page.close()
