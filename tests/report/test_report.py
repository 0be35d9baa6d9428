"""The report, in a real browser."""

import shlex

import pytest

from small_study import write_study
from support import cli

HOSTILE = "<img src=x onerror=alert(1)>$x^$</script>"


@pytest.mark.parametrize("width", [1400, 375])
def test_glioma_report_is_whole_offline_and_fits(glioma, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(glioma.report().as_uri())
    assert "26 hub genes" in page.inner_text("#findings")
    drawn = page.eval_on_selector_all("figure img", "all => all.filter(i => i.naturalWidth).map(i => i.alt)")
    for title in (
        "Differential expression",
        "Scale-free fit",
        "Gene tree",
        "eigengenes with traits",
        "enriched",
        "Kaplan",
    ):
        assert any(title in alt for alt in drawn), title
    assert "at the power 7" in page.inner_text("#methods") and "Langfelder" in page.inner_text("#methods")
    assert "39,240 rows read" in page.inner_text("#data")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.problems == []


def test_tables_sort_and_search(glioma, page):
    page.goto(glioma.report("hubs", out=glioma.path / "hubs.html").as_uri())
    table, hubs = page.locator("#entry-hubs details.table").first, glioma["hubs"]["hubs"]
    first_cells = table.locator("tbody tr:visible td:first-child")
    table.get_by_role("button", name="anova_p").click()
    assert first_cells.all_inner_texts() == list(hubs.sort_values("anova_p")["gene"])
    table.locator("input").fill("kcnb")
    assert first_cells.all_inner_texts() == ["KCNB1"]


def test_users_text_stays_text(workspace, page, tmp_path):
    study = write_study(tmp_path)
    sets = study.with_name("sets.gmt")
    sets.write_text(sets.read_text().replace("first", HOSTILE))
    workspace.run(study)
    report = workspace.report(title=HOSTILE)
    page.goto(report.as_uri())
    assert page.inner_text("h1") == HOSTILE and HOSTILE in page.inner_text("#entry-enriched tbody")
    assert page.problems == [] and str(tmp_path) not in report.read_text()


def test_demo_ends_with_a_report_and_queries_that_work(workspace):
    lines = cli(workspace, "demo").stdout.splitlines()
    assert f"Report: {workspace.path / 'reports/demo.html'}" in lines
    assert "Cell Cycle" in (workspace.path / "reports/demo.html").read_text()
    for line in lines[-3:]:
        assert len(cli(workspace, *shlex.split(line)[1:]).stdout.splitlines()) > 5
