"""Neo4j Browser in headless Chromium. With ONCOGRAPH_SCREENSHOT=docs/images/browser.png it also saves the picture."""

import os

from oncograph.graph import schema
from oncograph_queries.browser import tour_steps
from oncograph_queries.catalogue import find_query
from support import run_command


def test_log_in_and_draw_a_catalogue_query(glioma, page):
    printed = run_command("db", "browser", "--no-open", "--workspace", glioma.path).stdout.splitlines()
    page.set_default_timeout(60_000)
    page.set_viewport_size({"width": 1400, "height": 800})
    page.goto(printed[0])
    page.get_by_test_id("password").fill(printed[2].removeprefix("Password: "))
    page.get_by_test_id("connect").click()
    page.get_by_text(tour_steps()[0].summary).wait_for()

    edges = glioma.query("subnetwork", genes="CCNB1,CDC20,BIRC5,TOP2A,PBK", source="hprd", depth=1, max_degree=9)
    editor = page.locator("#monaco-main-editor textarea")
    for statement in find_query("subnetwork").for_browser(edges.attrs["parameters"]).split("\n\n", 1):
        editor.focus()
        page.keyboard.insert_text(statement)
        page.get_by_test_id("editor-Run").click()
        page.wait_for_timeout(3000)
    nodes = page.locator("g.node")
    nodes.first.wait_for()
    genes = {*edges["gene_a"], *edges["gene_b"]}
    assert nodes.count() == len(genes) and "CCNB1" in "".join(nodes.all_text_contents())
    assert nodes.first.locator("circle.b-outline").get_attribute("fill") == schema.NODES["Gene"].color
    if path := os.environ.get("ONCOGRAPH_SCREENSHOT"):
        page.wait_for_timeout(3000)
        page.screenshot(path=path)
    # The page's policy blocks Browser's calls home before they are sent, and says so on the console.
    assert [problem for problem in page.problems if problem.startswith("request")] == []
