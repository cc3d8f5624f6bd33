"""Waiting for the desk in a browser."""

from pages import cut_off


def settled(page):
    page.wait_for_selector("body:not([data-busy]) #said", state="attached", timeout=120_000)
    page.wait_for_load_state()
    assert cut_off(page) == []


def saved(page, sending):
    """Sends a form, and confirms any effect that is shown."""
    with page.expect_navigation():
        page.evaluate("window.isOldPage = true")
        sending()
        page.wait_for_function("() => !window.isOldPage || document.querySelector('[data-confirm]')")
        if page.locator("[data-confirm]").count():
            page.keyboard.press("Enter")
    settled(page)
