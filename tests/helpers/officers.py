"""An officer who keeps the folder `archive`: at the desk, or with commands and the facts workbook."""

import io
import json
import re
import time
from html import unescape
from pathlib import Path

import openpyxl
from archives import answer, rows_of
from click.testing import CliRunner

from batch.cli import main
from batch.desk.app import make_app
from batch.facts.workbook_layout import SHEETS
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
        """Without the notice of the last act."""
        page = re.sub("(?s)<aside id=notice.*?</aside>", "", self.page(path, **query))
        return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())

    def rows(self, path="/questions", **query):
        """What the page's forms say of the rows that they are about."""
        return [unescape(value) for value in re.findall(r'name="row\.\d+" value="([^"]*)"', self.page(path, **query))]

    def press(self, path, data):
        """Sends a form once. Its files can be sent again."""
        files = {key: (io.BytesIO(one[0].getvalue()), one[1]) for key, one in data.items() if isinstance(one, tuple)}
        return self.client.post(self.root + path, data=data | files)

    def post(self, path, data, status=200):
        """Sends a form, and confirms any effect that is shown."""
        response = self.press(path, data)
        if "confirm" in response.json:
            response = self.press(path, data | {"confirmed": response.json["confirm"]})
        assert response.status_code == status, response.text
        assert "confirm" not in response.json
        return unescape(response.json.get("refused", ""))

    def decide(self, row, status=200, **answers):
        """`row` is one of `rows`, or the name of a sheet to add to."""
        row = row if row.startswith("[") else json.dumps([row, None])
        fields = {key if key in ("reason", "undo") else f"0.{key}": value for key, value in answers.items()}
        return self.post("/decisions", {"row.0": row} | fields, status)


class AtTheDesk(Officer):
    """With the same verbs as `WithCommands`. Cells go by their fields' keys."""

    reports = Path("archive/reports")

    def publish(self, **choices):
        """Returns why it was refused, or ""."""
        has_lists = any(Path("archive/published").glob("*.csv"))
        if choices.pop("reissue", None) and has_lists and (refused := self._confirm("/reissue")):
            return refused
        return self._confirm("/publish", **choices)

    def _confirm(self, path, **choices):
        """Looks at what an act would do, and does it."""
        stamps = re.findall(r'name=stamp value="([^"]*)"', self.page(path, **choices))
        if not stamps:
            return self.text(path)
        self.post(path, {"stamp": stamps[0]} | choices)
        self.page("/reports")
        (worker,) = self.client.application.extensions["desk"].workers.values()
        is_refused = any(found.severity == "error" for found in worker.done.problems)
        return self.text("/reports") if is_refused else ""

    def withdraw(self, month):
        self._confirm("/withdraw", month=month)

    def rule(self, sheet, **cells):
        self.decide(sheet, **cells)

    def asked(self, sheet):
        return [cells for own, cells in map(json.loads, self.rows()) if own == sheet and cells]

    def answer(self, sheet, about="", **cells):
        """Answers the last open question that has that text in its row."""
        row = [row for row in self.asked(sheet) if _is_about(row, about)][-1]
        self.decide(json.dumps([sheet, row]), **cells)

    def undo(self, sheet):
        self.decide(next(row for row in self.rows("/decisions") if json.loads(row)[0] == sheet), undo="1")


class WithCommands:
    reports = Path("reports")

    def _run(self, *arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert "internal-error" not in result.output, result.output
        return " ".join(result.output.split()) if result.exit_code else ""

    def publish(self, **choices):
        options = ["--reissue"] if "reissue" in choices else []
        options += ["--month", choices["month"]] if "month" in choices else []
        return self._run("publish", "archive", "--format", "csv", *options)

    def withdraw(self, month):
        assert not self._run("publish", "archive", "--withdraw", month)

    def rule(self, sheet, **cells):
        if not Path("archive/facts.xlsx").exists():
            self._run("status", "archive")
        answer(sheet, _by_heading(sheet, cells | {"reason": "Ruled"}))

    def _open_rows(self, sheet):
        self._run("status", "archive")
        answers = [field.heading for field in SHEETS[sheet] if field.answer]
        rows = enumerate(rows_of(sheet), 2)
        return {at: row for at, row in rows if not any(row.get(heading) for heading in answers)}

    def asked(self, sheet):
        return list(self._open_rows(sheet).values())

    def answer(self, sheet, about="", **cells):
        rows = [at for at, row in self._open_rows(sheet).items() if _is_about(row, about)]
        answer(sheet, _by_heading(sheet, cells), rows[-1])

    def undo(self, sheet):
        """Deletes the last row, and confirms that if it is asked."""
        book = openpyxl.load_workbook("archive/facts.xlsx")
        book[sheet].delete_rows(len(rows_of(sheet)) + 1)
        book.save("archive/facts.xlsx")
        if self.asked("Confirmations"):
            self.answer("Confirmations", decision="yes")


def _is_about(row, text):
    return text in " ".join(str(cell) for key, cell in row.items() if key not in ("question", "Why we ask"))


def _by_heading(sheet, cells):
    headings = {field.key: field.heading for field in SHEETS[sheet]}
    return {headings[key]: value for key, value in cells.items()}
