"""A player's page in Chromium, by keyboard."""

from desk import ratingdesk, write
from pages import cut_off

OPENING = (
    "ID,Name,Rating,K,Born\n1,Jörg Müller,2000,20,1970\n2,Jörg Müller,1800,20,1999\n"
    "3,Joerg Mueller,1700,20,1999\n4,Ann Ash,1700,20,1980\n"
)


def test_a_namesake_is_chosen_by_keyboard_and_an_adjustment_sends_one_figure(desk):
    ratingdesk("init", "home/club", "--opening", write("opening.csv", OPENING), "--month", "2025-01")
    desk.reload()
    desk.get_by_role("link", name="club").click()
    desk.locator("nav").get_by_role("link", name="Players").click()
    desk.get_by_role("link", name="Joerg Mueller").click()
    desk.wait_for_selector("body:not([data-busy]) .figure-state")

    desk.get_by_text("Join with another entry").press("Enter")
    desk.keyboard.press("Tab")
    desk.keyboard.type("mueller")
    desk.wait_for_selector("#suggested :text('2 found')")
    desk.wait_for_load_state("networkidle")
    desk.keyboard.press("ArrowDown")
    desk.keyboard.press("ArrowDown")
    desk.keyboard.press("Enter")
    desk.wait_for_selector("#join:focus :text('The name Joerg Mueller and the ID 3 stay.')")
    desk.keyboard.press("Tab")
    desk.keyboard.press("Enter")
    desk.wait_for_selector("#join:focus :text('The name Jörg Müller and the ID 2 stay.')")
    assert cut_off(desk) == []

    desk.get_by_text("Adjust the rating").press("Enter")
    form = desk.locator("[data-switches]")
    form.locator("[name='0.change']").fill("15")
    form.locator("[name=how]").press("ArrowDown")
    desk.keyboard.press("Tab")
    desk.keyboard.type("1750")
    sent = form.evaluate("form => Object.fromEntries(new FormData(form))")
    assert (sent["0.month"], sent["0.rating"], "0.change" in sent) == ("2025-02", "1750", False)

    desk.emulate_media(media="print")
    assert (desk.locator(".figure-state").is_visible(), form.is_visible()) == (True, False)
