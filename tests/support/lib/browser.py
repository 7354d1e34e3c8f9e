"""Headless Chromium, through chromedriver on a loopback port of its own."""

import json
import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--window-size=1280,900",
    # Pages are local files, and the browser has no business on any network.
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # Chromium does not start as root with its sandbox.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser:
    def __init__(self, port):
        self.port, self.session = port, "/session"
        wanted = {"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "ALL"}}
        self.session += "/" + self.ask("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def ask(self, path, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, self.session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def open(self, path):
        self.ask("/url", url=Path(path).resolve().as_uri())

    def evaluate(self, expression):
        return self.ask("/execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map((element) => element.textContent)")

    def act(self, selector, action, **body):
        (element,) = self.ask("/element", using="css selector", value=selector).values()
        self.ask(f"/element/{element}/{action}", **body)

    def console(self):
        return self.ask("/se/log", type="browser")


@contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        variables = os.environ | {"HOME": home, "TMPDIR": home}
        driver = subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True, env=variables
        )
        try:
            started = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, started))[1]))
            try:
                yield browser
            finally:
                browser.ask("", method="DELETE")
        finally:
            driver.terminate()
            driver.wait()
