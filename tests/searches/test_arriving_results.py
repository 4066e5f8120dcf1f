"""The web's results arrive on a page that someone is already reading."""

import threading

import pytest
from playwright.sync_api import expect

from tests.loopback import Response
from tests.small_web import KINETIC, html

ASIDE = html(r"<p>Leave kinetic energy aside. A spring has \[ F = -k x + 0 \]</p>", "Springs")


@pytest.mark.parametrize("by", ["pointer", "focus"])
def test_the_result_in_use_stays_put_and_the_order_is_restored_afterwards(web, workers, live_server, page, sign_in, by):
    sign_in(page.context)
    opened = threading.Event()
    web.publish("/aside", ASIDE)
    web.publish("/late", lambda _: opened.wait(60) and Response(KINETIC))
    web.publish("/gone", lambda _: opened.wait(60) and Response(status=404))  # its warning comes above the list
    page.goto(f"{live_server.url}/?q=kinetic+energy")
    first = page.locator(".result").first
    expect(first).to_contain_text("Springs")
    first.hover() if by == "pointer" else page.keyboard.press("j")
    place = first.bounding_box()

    opened.set()
    expect(page.locator("#answer[data-poll]")).to_have_count(0)
    expect(page.get_by_text("1 of 3 documents could not be read")).to_be_attached()
    expect(page.locator(".result").nth(1)).to_contain_text("Mechanics")
    expect(first).to_contain_text("Springs")
    assert first.bounding_box() == pytest.approx(place, abs=1)

    page.mouse.move(0, 0)
    page.get_by_role("combobox").focus()
    expect(first).to_contain_text("Mechanics")
    expect(page.get_by_text("The order has changed")).to_have_count(0)
