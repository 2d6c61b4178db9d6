"""Reading a page that Playwright has open, and the scores that it should show."""

import pytest


def names(page, within="#board"):
    return page.locator(f"{within} tbody th.method button").all_inner_texts()


def number(text):
    return float(text.replace("−", "-").replace("–", "nan").lstrip("×≤≥"))


def numbers(cells):
    return list(map(number, cells.all_inner_texts()))


def shown(page):
    rows = page.locator("#board tr:has(.dot)")
    return dict(
        zip(rows.locator("th button").all_inner_texts(), numbers(rows.locator(".main b")), strict=True)
    )


def scored(results, protocol="lolo", view="all", metric="skill"):
    rows = results.scores.query("protocol == @protocol and view == @view and metric == @metric")
    return rows.dropna(subset="value").set_index("method")


def matches(page, results, **what):
    return shown(page) == pytest.approx(scored(results, **what)["value"].to_dict(), abs=6e-4)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {label}").click()
    return started.value.path().read_text(encoding="utf-8")
