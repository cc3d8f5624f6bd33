"""Takes the manual's pictures: python docs/pictures.py. It needs the extra `test`, Chromium and LibreOffice."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pdfplumber
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import batch

FOLDER = Path(__file__).parent / "pictures"
SAMPLES = Path(__file__).parent.parent / "sample_data"


def press(page: Page, selector: str) -> None:
    with page.expect_navigation():
        page.locator(selector).first.click()
    page.wait_for_selector("body:not([data-busy])")


def save(page: Page, selector: str) -> None:
    """Saves a decision that moves ratings, and closes the notice."""
    page.click(selector)
    press(page, "text=Yes, do it")
    page.click("#notice >> text=Close")


def take(page: Page, name: str, height: int) -> None:
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 1200, "height": height})
    Image.open(io.BytesIO(shot)).quantize(128).save(FOLDER / f"{name}.png", optimize=True)


def follow(page: Page) -> None:
    take(page, "start", 340)
    press(page, "text=Try it with sample data")
    take(page, "next", 570)
    press(page, "a.main")
    press(page, "td a")
    take(page, "fault", 590)
    page.click(".results >> text=2w1")
    page.check("dialog [value=draw]")
    page.fill("dialog [name=reason]", "The score sheet says ½-½")
    save(page, "dialog >> text=Save")
    press(page, "nav >> text=Questions")
    take(page, "question", 530)
    page.keyboard.press("1")
    save(page, "text=Save the answers")
    press(page, "nav >> text=Publish")
    take(page, "publish", 672)
    press(page, "main button")
    press(page, "nav >> text=Players")
    press(page, "text=Mossgrave")
    take(page, "player", 930)


def of_report(page: Page, folder: Path) -> None:
    """Takes the sample event's page, and the first table of its workbook as it prints."""
    event, ratings = SAMPLES / "events/harbour-open.xlsx", SAMPLES / "ratings.csv"
    workbook, web_page = batch.rate(event, lists=ratings, out=folder, formats=["xlsx", "html"]).reports
    page.goto(web_page.as_uri())
    take(page, "report", 682)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, workbook], check=True)
    with pdfplumber.open(workbook.with_suffix(".pdf")) as pdf:
        players = pdf.pages[1]
        bottom = max(word["bottom"] for word in players.extract_words() if word["bottom"] < 0.9 * players.height)
        picture = players.crop((15, 25, players.width - 15, bottom + 10)).to_image(150, antialias=True).original
        picture.quantize(128).save(FOLDER / "workbook.png", optimize=True)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        desk = subprocess.Popen([sys.executable, "-m", "batch", "desk", home, "--no-open"], stdout=subprocess.PIPE)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            opened = browser.new_page(viewport={"width": 1200, "height": 930}, locale="en-GB")
            opened.goto(desk.stdout.readline().decode().strip())
            opened.add_style_tag(content="main > .key { display: none }")  # the folder's path
            follow(opened)
            of_report(opened, Path(home, "report"))
        finally:
            desk.terminate()
