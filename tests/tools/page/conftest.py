import contextlib
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture
def serve():
    """Starts `golf serve`, and returns its address and its process."""
    with contextlib.ExitStack() as stack:

        def start(folder, *arguments):
            command = [sys.executable, "-m", "golf_tools", "serve", "--no-open", *map(str, arguments)]
            server = stack.enter_context(
                subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(server.terminate)
            return server.stdout.readline().strip(), server

        yield start


@pytest.fixture
def page():
    """A tab of Chromium. An error in a script, or a request to anywhere else, fails the test."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        tab, faults = playwright.chromium.launch(executable_path=program).new_page(), []
        tab.set_default_timeout(PATIENCE)
        tab.on("pageerror", faults.append)
        tab.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:", "blob:")) or faults.append(sent),
        )
        yield tab
    assert not faults
