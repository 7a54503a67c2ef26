"""The main flow in Firefox, on the package as it ships."""

import os
import subprocess
from contextlib import suppress

import pytest
from marionette_driver import By
from marionette_driver.addons import Addons
from marionette_driver.errors import StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from readworthy_server.extension_package import build_package
from tests.extension.chromium import SCORED
from tests.extension.forums import THREAD, TITLE, news
from tests.extension.relay import LoopbackServer, QuietHandler
from tests.extension.support import OURS, stored
from tests.support import free_port, wait_for

MARKUP = "return document.documentElement.outerHTML"


class Forum(QuietHandler):
    def do_GET(self):
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": "default-src 'none'"}
        self.answer(200, headers, news("1").encode())


@pytest.fixture
def firefox(firefox_path, tmp_path):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "network.dns.localDomains": '"forum.example,scores.example"',
        "network.dns.disabled": "true",
        "security.notification_enable_delay": 0,
        "network.proxy.type": 0,
    }
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{name}", {value});\n' for name, value in preferences.items())
    )
    command = [firefox_path, "--headless", "--marionette", "--remote-allow-system-access", "--profile", tmp_path]
    with subprocess.Popen(
        command, env=os.environ | {"HOME": str(tmp_path)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            driver = Marionette(port=port)
            driver.raise_for_port(120)
            driver.start_session()
            driver.timeout.implicit = 60
            yield driver
        finally:
            process.terminate()


def inside(root, selector, text=""):
    """The first displayed match that holds the text. Marionette can look into closed shadow roots."""

    def matches():
        with suppress(StaleElementException):
            candidates = root.find_elements(By.CSS_SELECTOR, selector)
            return [found for found in candidates if found.is_displayed() and text in found.text]

    return wait_for(matches, what=f"{selector} {text}")[0]


def turn_on_from_the_toolbar(firefox, extension):
    """With the real popup, whose switch has the focus, and the real permission prompt."""
    with firefox.using_context("chrome"):
        inside(firefox, "#unified-extensions-button").click()
        inside(firefox, f'.unified-extensions-item-action-button[data-extensionid="{extension}"]').click()

        def prompted():
            firefox.actions.sequence("key", "keyboard").send_keys(Keys.ENTER).perform()
            return firefox.execute_script("return PopupNotifications.isPanelOpen")

        firefox.execute_script("arguments[0].focus()", [inside(firefox, "browser.webextension-popup-browser")])
        wait_for(prompted, what="the permission prompt")
        assert "forum.example" in inside(firefox, "#addon-webext-permissions-notification").text
        allow = inside(firefox, "#addon-webext-permissions-notification .popup-notification-primary-button")
        firefox.execute_script("arguments[0].click()", [allow])


def test_pair_turn_on_read_rate_forecast_and_turn_off(firefox, server, relay, tmp_path):
    package = tmp_path / "readworthy.zip"
    # By default Firefox would upgrade plain http to this name, since it is not loopback's.
    package.write_bytes(build_package("firefox", relay.url.replace("127.0.0.1", "scores.example")))
    forum_tab = firefox.current_window_handle
    with LoopbackServer(Forum) as forum:
        firefox.navigate(forum.url.replace("127.0.0.1", "forum.example") + "/item?id=1")
        before = firefox.execute_script(MARKUP)
        extension = Addons(firefox).install(str(package), temp=True)
        firefox.switch_to_window(wait_for(lambda: set(firefox.window_handles) - {forum_tab}, what="pairing").pop())
        inside(firefox, "input.code").send_keys(server.pairing_code())
        inside(firefox, "button", "Pair").click()
        inside(firefox, "p", "Paired with")

        firefox.switch_to_window(forum_tab)
        turn_on_from_the_toolbar(firefox, extension)

        def count(selector):
            return firefox.execute_script("return document.querySelectorAll(arguments[0]).length", [selector])

        wait_for(lambda: count(SCORED) == len(THREAD), what="badges")

        def shadow(selector):
            return firefox.find_element(By.CSS_SELECTOR, selector).shadow_root

        badge = inside(shadow('[id="2"] readworthy-badge'), "button")
        assert badge.value_of_css_property("font-size") == "11px"
        badge.click()
        inside(shadow("readworthy-panel"), '[aria-label="4 stars"]').click()
        inside(shadow("readworthy-panel"), ".saving", "Rating saved.")
        assert stored(server, "select stars from ratings") == [(4,)]

        client = server.client()
        key = client.post("/threads", json=relay.sent("/threads")[0]).json()["thread"]
        client.put(f"/threads/{key}/question", json={"title": TITLE}).raise_for_status()
        firefox.refresh()
        inside(shadow('[id="2"] readworthy-badge'), ".mine", "★ 4")
        panel = shadow("readworthy-panel")
        inside(panel, ".launcher").click()
        inside(panel, "button", "Save forecast").click()
        inside(panel, ".saving", "Forecast saved: 50% yes")
        inside(panel, "button", "Read a tip").click()
        assert inside(panel, ".tip-text").text in [text for _, _, text in THREAD]
        inside(panel, "button", "Done").click()
        wait_for(lambda: stored(server, "select * from readings where tip is null"), what="a reading")

        inside(panel, "[type=range]").send_keys(Keys.END)
        weak = firefox.find_element(By.CSS_SELECTOR, "[data-readworthy-dim]")
        assert weak.value_of_css_property("opacity") == "0.35"
        inside(panel, "select").send_keys("Quality")
        wait_for(
            lambda: firefox.find_elements(By.CSS_SELECTOR, "tr.comtr")[0].get_attribute("id") != "1", what="sorting"
        )
        inside(panel, "button", "Turn off here").click()
        wait_for(lambda: not count(OURS), what="the overlay to go")
        wait_for(lambda: firefox.execute_script(MARKUP) == before, what="the page as it was")
