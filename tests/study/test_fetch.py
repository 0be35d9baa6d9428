"""Fetching, against a server on this machine."""

import gzip
import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from oncograph import download
from oncograph.errors import OncographError
from oncograph.fetching import fetch
from support import run_command

TRRUST = "/www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv"
GEO = "/ftp.ncbi.nlm.nih.gov/geo/series/GSE4nnn/GSE4271/matrix/"
ROWS = b"TP53\tBAX\tActivation\t1\nTP53\tMYC\tRepression\t2\n"


@pytest.fixture
def site(monkeypatch, tmp_path):
    """Maps a path to its answers in turn: a body, a status, or a body with the length that it claims."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            queue = answers.get(self.path, [404])
            answer = queue.pop(0) if len(queue) > 1 else queue[0]
            if isinstance(answer, int):
                return self.send_error(answer)
            body, length = answer if isinstance(answer, tuple) else (answer, len(answer))
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ONCOGRAPH_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ONCOGRAPH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
        yield answers
        server.shutdown()


def test_retries_then_uses_the_cache(site):
    site[TRRUST] = [503, (ROWS[:25], len(ROWS)), ROWS, 500]
    (file,) = fetch("trrust")
    assert file.path.read_bytes() == ROWS
    assert (file.sha256, file.release, file.licence) == (hashlib.sha256(ROWS).hexdigest(), "2", "CC BY-SA 4.0")
    assert fetch("TRRUST") == [file]
    with pytest.raises(OncographError, match="500"):
        fetch("trrust", refresh=True)
    assert fetch("trrust") == [file]

    site[TRRUST] = [ROWS]
    file.path.write_bytes(b"damaged")
    assert fetch("trrust")[0].path.read_bytes() == ROWS


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(404, "404"), (b"<html>Sorry</html>", "web page"), (b"Busy", "something else"), (b"", "empty"), ((ROWS, 99), "")],
)
def test_what_is_not_the_data_is_not_kept(site, tmp_path, answer, cause):
    site[TRRUST] = [answer]
    with pytest.raises(OncographError, match=f"Could not download.*{cause}"):
        fetch("trrust")
    assert not list(tmp_path.rglob("*.tsv"))


def test_geo_by_accession(site):
    matrix = gzip.compress(b"!Series_title\tx\n" * 200)
    site[GEO] = [b'<a href="GSE4271-GPL96_series_matrix.txt.gz"> <a href="GSE4271-GPL97_series_matrix.txt.gz">']
    site[GEO + "GSE4271-GPL96_series_matrix.txt.gz"] = [matrix[:-6], matrix]
    with pytest.raises(OncographError, match="Choose one: GSE4271-GPL96, GSE4271-GPL97"):
        fetch("GSE4271")
    assert fetch("gse4271-gpl96")[0].path.read_bytes() == matrix


def test_the_command_finds_a_dated_release(site):
    folder, name = "/data.wikipathways.org/current/gmt/", "wikipathways-20260110-gmt-Homo_sapiens.gmt"
    site |= {folder: [f"<a href='{name}'>".encode()], folder + name: [b"A%W%WP1%Homo sapiens\thttp://a\t7157\n"]}
    done = run_command("fetch", "wikipathways", env=os.environ)
    assert done.stdout.strip().endswith(name) and "Release 20260110; licence CC0" in done.stderr
    assert "Did you mean 'string'" in run_command("fetch", "strng", status=1, env=os.environ).stderr


def test_a_study_names_a_source(workspace, site, tmp_path):
    site[TRRUST] = [ROWS, 500]
    (tmp_path / "study.toml").write_text('[sources.tf]\nkind = "regulators"\nfiles = "fetch:trrust"\n')
    assert workspace.run(tmp_path / "study.toml")["tf"].changed
    assert not workspace.run(tmp_path / "study.toml")["tf"].changed
    source = workspace.cypher("MATCH (s:Source) RETURN s.release, s.licence, COUNT { ()-[:REGULATES]->() }")
    assert source.values.tolist() == [["2", "CC BY-SA 4.0", 2]]
