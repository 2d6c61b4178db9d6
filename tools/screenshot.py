"""Make the README's picture of the leaderboard: python tools/screenshot.py [PAGE [PICTURE]]

Needs Playwright, and Chromium or Chrome on the PATH (or `playwright install chromium`).
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
WIDTH = 1280
MOST_METHODS = 12  # so that the picture fits on a screen


def screenshot(page_file: Path) -> bytes:
    """From the top of the page to the legend of its first board."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=1.5)
        page.goto(page_file.resolve().as_uri())
        if not page.locator("#board table").count():
            raise SystemExit(f"{page_file} has no board. Add entries with `xlbench submit`.")
        page.add_style_tag(
            content=f".board tbody:first-of-type tr:nth-child(n + {MOST_METHODS + 1}), .source,"
            " .board tbody + tbody, section:not(#board), footer { display: none }"
        )
        height = page.evaluate("document.getElementById('board').getBoundingClientRect().bottom") + 20
        return page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, nargs="?", default=ROOT / "leaderboard" / "index.html")
    parser.add_argument("picture", type=Path, nargs="?", default=ROOT / "docs" / "images" / "leaderboard.png")
    arguments = parser.parse_args()
    if not arguments.page.is_file():
        parser.error(f"{arguments.page} does not exist. Run `xlbench leaderboard` first.")
    arguments.picture.parent.mkdir(parents=True, exist_ok=True)
    arguments.picture.write_bytes(screenshot(arguments.page))
    print(arguments.picture)


if __name__ == "__main__":
    main()
