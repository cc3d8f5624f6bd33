import json
import re
import threading
import time
from html import unescape
from pathlib import Path

import pytest

from batch.desk.app import make_app
from batch.desk.server import open_server
from batch.jobs.workplaces import Home


class Officer:
    """At the desk of the folder `archive`, without a browser."""

    def __init__(self):
        home = Home(Path().resolve())
        self.client, self.root = make_app(home).test_client(), f"/in/{home.open(Path('archive')).key}"

    def page(self, path, **query):
        """As it is once all work is done."""
        while self.client.get(f"{self.root}/progress").json["is_busy"]:
            time.sleep(0.02)
        response = self.client.get(self.root + path, query_string=query)
        assert response.status_code == 200, response.text
        return response.text

    def text(self, path, **query):
        return " ".join(unescape(re.sub("<[^>]*>", " ", self.page(path, **query))).split())

    def rows(self, path="/questions", **query):
        """What the page's forms say of the rows that they are about."""
        return [unescape(value) for value in re.findall(r'name="row\.\d+" value="([^"]*)"', self.page(path, **query))]

    def post(self, path, data, status=200):
        response = self.client.post(self.root + path, data=data)
        assert response.status_code == status, response.text
        return unescape(response.json.get("refused", ""))

    def decide(self, row, status=200, **answers):
        """`row` is one of `rows`, or the name of a sheet to add to."""
        row = row if row.startswith("[") else json.dumps([row, None])
        fields = {key if key in ("reason", "undo") else f"0.{key}": value for key, value in answers.items()}
        return self.post("/decisions", {"row.0": row} | fields, status)


@pytest.fixture
def officer():
    return Officer


@pytest.fixture
def address():
    """Of a desk that is served from an empty folder."""
    server, address = open_server(Path("home"), 0)
    threading.Thread(target=server.run, daemon=True).start()
    yield address
    server.trigger.pull_trigger(lambda: [channel.close() for channel in list(server._map.values())])


@pytest.fixture
def desk(browser, address):
    """A page on it. Any script error, dialog or request to elsewhere fails the test."""
    faults, page = (
        [],
        browser.new_page(viewport={"width": 1366, "height": 768}, permissions=["clipboard-read", "clipboard-write"]),
    )
    page.on("console", lambda message: "409" in message.text or faults.append(message.text))
    page.on("pageerror", lambda found: faults.append(found))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
    page.goto(address)
    yield page
    page.context.close()
    assert not faults
