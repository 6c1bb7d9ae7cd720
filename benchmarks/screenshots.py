"""Retake the pictures in docs/images."""

from benchmarks.driver import ROOT, Visitor, chromium, serving

if __name__ == "__main__":
    with serving() as (address, _), chromium() as browser:
        visitor = Visitor(browser, address, height=760).run_example("credit")
        for title in ("Data", "Plan", "Compare", "Complexity", "Decide", "Deliver", "Explain"):
            visitor.go(title).page.mouse.move(1270, 750)
            visitor.settle().screenshot(ROOT / "docs" / "images" / f"{title.lower()}.png")
