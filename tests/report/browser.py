"""A headless Chromium, and a test case that opens reports in it."""

from __future__ import annotations

import atexit
import json
import shutil
import unittest
from pathlib import Path
from typing import Any

from commands import SCRATCH, gnrun
from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def launch() -> Any:
    options = webdriver.ChromeOptions()
    # Root cannot have the sandbox. No name resolves, so neither the page nor the browser can reach a network.
    for flag in "headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1400,1200":
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_experimental_option("prefs", {"download.default_directory": str(SCRATCH)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    started = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    atexit.register(started.quit)
    return started


driver = launch()


class PageTest(unittest.TestCase):
    """Each test also fails if its pages log anything, or ask for anything but themselves."""

    def open(self, *arguments: str | Path) -> dict[str, Any]:
        """Runs gnrun with --report, shows the report, and gives the command's JSON."""
        self.path = SCRATCH / f"{self.id()}.html"
        results = json.loads(gnrun(*arguments, "--json", "--report", self.path))
        driver.get(self.path.as_uri())
        return dict(results)

    def tearDown(self) -> None:
        self.assertEqual([entry["message"] for entry in driver.get_log("browser")], [])
        messages = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
        requests = [m["params"] for m in messages if m["method"] == "Network.requestWillBeSent"]
        urls = {request["request"]["url"] for request in requests if request["documentURL"].startswith("file:")}
        self.assertEqual({url for url in urls if not url.startswith(("data:", "blob:"))}, {self.path.as_uri()})

    def evaluate(self, selector: str, expression: str) -> list[Any]:
        """A JavaScript expression in `e`, for each element that matches."""
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return list(driver.execute_script(script, selector))

    def texts(self, selector: str) -> list[str]:
        """Without the thin spaces that group digits."""
        return self.evaluate(selector, r"e.textContent.replaceAll('\u202f', '')")

    def rows(self, table: str) -> list[list[str]]:
        return self.evaluate(f"{table} tbody tr", r"[...e.cells].map(c => c.textContent.replaceAll('\u202f', ''))")

    def fact(self, name: str) -> str:
        return dict(zip(self.texts(".facts dt"), self.texts(".facts dd"), strict=True))[name]

    def click(self, selector: str) -> None:
        driver.find_element("css selector", selector).click()

    def press_button(self, text: str) -> None:
        driver.find_element("xpath", f"//button[.='{text}']").click()

    def type(self, *keys: str) -> None:
        driver.switch_to.active_element.send_keys(*keys)

    def drag(self, selector: str, start: float, end: float) -> None:
        """Between two shares of an element's width, at half its height."""
        element = driver.find_element("css selector", selector)
        width = element.rect["width"]
        actions = webdriver.ActionChains(driver, duration=0)
        actions.move_to_element_with_offset(element, round((start - 0.5) * width), 0).click_and_hold()
        actions.move_to_element_with_offset(element, round((end - 0.5) * width), 0).release().perform()
