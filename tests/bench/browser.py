"""What a person waits for in Chromium, each beside the least a Streamlit app could take."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.driver import SitePage, idle, launch, new_page
from tests.servers.dashboard import dashboard, free_port, running

ROUNDS, STARTS = 11, 3
LOTS = [(-87.908412, 43.036424), (-87.9072, 43.0372)]
MEASURED_LOTS = [(-87.918, 43.070018), (-87.918644, 43.070029)]  # 2826 and 2825 N 6th St
QUESTIONS = [
    "What parking do I need for a 3,000 sq ft restaurant?",
    "How tall can a fence be in a front yard?",
    "Can I open a tavern here?",
    "What can I build here?",
]
# Timed in the page, from the input event to the change on screen, so the driver's lag is left out.
STOPWATCH = """([selector, event]) => {
  const text = () => document.querySelector(selector)?.textContent;
  const before = text();
  let started;
  const frame = event === "mousedown" && document.querySelector("iframe");
  (frame ? frame.contentWindow : window).addEventListener(
    event, () => (started = performance.now()), { capture: true, once: true });
  window.elapsed = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!text() || text() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve((performance.now() - started) / 1000));
  }).observe(document.body, { childList: true, characterData: true, subtree: true }));
}"""


def baseline(name):
    port, script = free_port(), Path(__file__).parent / "baselines" / f"{name}.py"
    return running(
        [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"], port
    )


def timed(page, selector, event, act, *arguments):
    page.evaluate(STOPWATCH, [selector, event])
    act(*arguments)
    seconds = page.evaluate("window.elapsed")
    idle(page)
    time.sleep(0.6)
    return seconds


def questions(page, suffix=""):
    box, times = page.get_by_test_id("stChatInputTextArea"), []
    for turn in range(ROUNDS + 1):
        box.fill(QUESTIONS[turn % len(QUESTIONS)])
        times.append(timed(page, f".st-key-card_{turn}{suffix}", "keydown", box.press, "Enter"))
    return median(times[1:])


def open_empty_map(page, url):
    page.goto(url)
    page.frame_locator("iframe").locator(".leaflet-control-zoom").wait_for()


def open_zoning(page, url):
    return SitePage(page, f"{url}/zoning")


def start_time(browser, server, open_page):
    page, started = new_page(browser), time.perf_counter()
    with server as url:
        open_page(page, url)
        seconds = time.perf_counter() - started
    page.close()
    return seconds


def beside(ours, least):
    return f"{ours:.2f} s against {least:.2f} s: {ours / least:.2f} times"


def measure(home):
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser, history = launch(playwright), f"sqlite:///{scratch}/history.sqlite"
        page = new_page(browser)
        with baseline("empty_map") as url:
            open_empty_map(page, url)
            spots = [(500 + 9 * n, 250) for n in range(ROUNDS)]
            least_click = median(
                timed(page, ".st-key-echo", "mousedown", page.mouse.click, *s) for s in spots
            )
        with baseline("echo_chat") as url:
            page.goto(url)
            least_answer = questions(page)
        with dashboard(home, SITECITE_DATABASE_URL=history) as url:
            site = open_zoning(page, url)
            site.ask(QUESTIONS[1])  # Returns once the index has loaded.
            site = SitePage.afresh(page, f"{url}/zoning")
            site.look_at(*LOTS[0], zoom=17)
            lots = [LOTS[n % 2] for n in range(ROUNDS)]
            click = median(timed(page, ".sc-site", "mousedown", site.click, *lot) for lot in lots)
            answer = questions(page, " .sc-answer")
            site = SitePage.afresh(page, f"{url}/zoning")
            site.look_at(*MEASURED_LOTS[0], zoom=17)
            lots = [MEASURED_LOTS[n % 2] for n in range(ROUNDS)]
            measured = median(timed(page, ".sc-site", "mousedown", site.click, *at) for at in lots)
            SitePage.afresh(page, f"{url}/zoning")
        page.close()
        starts = [
            (
                start_time(browser, dashboard(home, SITECITE_DATABASE_URL=history), open_zoning),
                start_time(browser, baseline("empty_map"), open_empty_map),
            )
            for _ in range(STARTS)
        ]
    return {
        "click to context card": beside(click, least_click),
        "the same, on a lot with an envelope": beside(measured, least_click),
        "question to card": beside(answer, least_answer),
        "start to a usable page": beside(*map(median, zip(*starts, strict=True))),
    }
