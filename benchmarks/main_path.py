"""Clicks and words from an upload to a downloaded report: `python -m benchmarks.main_path [TABLE]`.

The visitor uploads the table, and then presses each page's primary button or, where a page has none, the
next link in the navigation. Choosing the file is one click, and the download is another.

A page's words are those that can be read in its main area on arrival, at 1280 x 720, scrolling included.
A word has a letter or a digit, and spaces around it. The sidebar, icons, tooltips, whatever is folded or in
another tab, and the text inside charts and scrolling grids are not counted.
"""

import argparse
from pathlib import Path

from benchmarks import ROOT
from benchmarks.driver import Visitor, chromium, serving

_NAVIGATION = ["Data", "Plan", "Compare", "Decide", "Deliver"]
_COUNT_WORDS = """main => {
    const unread = '.canvas, style, [data-testid=stDataFrame], [data-testid=stIconMaterial], [role=img]';
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    const texts = [...main.querySelectorAll("input:is([type=text], [type=number])")]
        .filter(box => box.checkVisibility())
        .map(box => box.value || box.placeholder);
    while (walker.nextNode()) {
        const parent = walker.currentNode.parentElement;
        const isShown = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
        if (isShown && !parent.closest(unread)) texts.push(walker.currentNode.textContent);
    }
    return texts.join(" ").split(/\\s+/).filter(word => /[\\p{L}\\p{N}]/u.test(word)).length;
}"""


def words_on(visitor):
    return visitor.page.get_by_test_id("stMain").evaluate(_COUNT_WORDS)


def take_main_path(visitor, table, look=lambda title: None):
    """From the start page: the words on each page, which is left by one click, and the download."""
    page = visitor.page
    words = {"Start": words_on(visitor)}
    look("Start")
    visitor.upload(table)
    while True:
        title = page.locator("h1").first.inner_text().strip()
        words[title] = words_on(visitor.settle(quiet_ms=600))
        look(title)
        primary = page.get_by_test_id("stMain").get_by_test_id("stBaseButton-primary").locator("visible=true")
        if title == _NAVIGATION[-1]:
            with page.expect_download() as download:
                primary.first.click()
            return words, download.value
        if primary.count():
            primary.first.click()
            page.wait_for_url(lambda address, left=title: not address.endswith(left.lower()))
            visitor.settle()
        else:
            visitor.go(_NAVIGATION[_NAVIGATION.index(title) + 1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", type=Path, default=ROOT / "assess_core/examples/credit.csv")
    table = parser.parse_args().table
    with serving() as (address, _), chromium() as browser:
        words, report = take_main_path(Visitor(browser, address).open(), table)
    for title, count in words.items():
        print(f"{title:<8} {count:>5,}")
    print(f"{len(words)} clicks and {sum(words.values()):,} words to {report.suggested_filename}")


if __name__ == "__main__":
    main()
