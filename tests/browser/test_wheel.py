import os
import subprocess
import sys
import zipfile

from benchmarks.driver import ROOT, Visitor, serving


def test_the_wheel_holds_the_whole_dashboard(browser, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "assess_app",
        "assess_core",
    }
    where = [sys.executable, "-c", "import assess_app; print(assess_app.__file__)"]
    found = subprocess.check_output(
        where, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
    )
    assert found.startswith(str(site))

    with serving(cwd=tmp_path, PYTHONPATH=str(site)) as (address, _):
        visitor = Visitor(browser, address).run_example("markers")
        assert "Leaderboard" in visitor.text
        assert (
            visitor.page.locator("h1").evaluate("title => getComputedStyle(title).color") == "rgb(28, 37, 48)"
        )
        with visitor.go("Deliver").page.expect_download() as report:
            visitor.page.get_by_role("button", name="Report").first.click()
        assert "concavity" in report.value.path().read_text()
        visitor.context.close()
