"""Takes the manual's pictures of the desk: python docs/pictures.py. It needs the extra `test` and Chromium."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

FOLDER = Path(__file__).parent / "pictures"


def press(page: Page, selector: str) -> None:
    with page.expect_navigation():
        page.locator(selector).first.click()
    page.wait_for_selector("body:not([data-busy])")


def take(page: Page, name: str, height: int) -> None:
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 1200, "height": height})
    Image.open(io.BytesIO(shot)).quantize(128).save(FOLDER / f"{name}.png", optimize=True)


def follow(page: Page) -> None:
    take(page, "start", 340)
    press(page, "text=Try it with sample data")
    take(page, "next", 570)
    press(page, "a.main")
    press(page, "td a")
    take(page, "fault", 602)
    page.select_option(".fault [name='0.result']", "draw")
    page.fill(".fault [name=reason]", "The score sheet says ½-½")
    press(page, ".fault button")
    press(page, "nav >> text=Questions")
    take(page, "question", 530)
    page.keyboard.press("1")
    press(page, "text=Save the answers")
    press(page, "nav >> text=Publish")
    take(page, "publish", 685)
    press(page, "main button")
    press(page, "nav >> text=Players")
    press(page, "text=Mossgrave")
    take(page, "player", 700)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        desk = subprocess.Popen([sys.executable, "-m", "batch", "desk", home, "--no-open"], stdout=subprocess.PIPE)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            opened = browser.new_page(viewport={"width": 1200, "height": 700}, locale="en-GB")
            opened.goto(desk.stdout.readline().decode().strip())
            opened.add_style_tag(content="main > .key { display: none }")  # the folder's path
            follow(opened)
        finally:
            desk.terminate()
