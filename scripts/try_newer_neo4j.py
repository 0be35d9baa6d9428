"""Run tests against a second local Neo4j of the 2026 line, reached as a user's own server. Needs Maven and Java 21+.

Usage: python scripts/try_newer_neo4j.py JAVA [PYTEST ARGUMENTS]
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import oncograph
from oncograph.server import config

VERSION = "2026.08.1"
ROOT = Path(__file__).parents[1]
# The first broadcasts on the local network, and the second reports to a service.
NO_FLEET = "server.fleet_discovery.enabled=false\ndbms.fleet_manager.enabled=false\n"


def download(home):
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{VERSION}</version></dependency>"
        for group, name in (("org.neo4j", "neo4j"), ("org.neo4j.app", "neo4j-server"))
    )
    (home / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>newer</groupId><artifactId>newer</artifactId>"
        f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
    )
    options = ["-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.prependGroupId=true"]
    subprocess.run(["mvn", "-B", "-q", "dependency:copy-dependencies", *options], cwd=home, check=True)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((config.LOOPBACK, port)) == 0


@contextmanager
def newer_server(java, home):
    """Start the server, and give the variables that name it."""
    bolt, http = config.free_ports(0, 0)
    password, command = secrets.token_hex(12), [java, *config.java_options(), "-cp", "lib/*"]
    (home / "conf").mkdir()
    (home / "conf/neo4j.conf").write_text(config.settings(bolt, http) + NO_FLEET)
    (home / "arguments").write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    where = {"cwd": home, "env": os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}}
    subprocess.run([*command, "@arguments"], check=True, **where)
    folders = [f"--home-dir={home}", f"--config-dir={home / 'conf'}"]
    with subprocess.Popen([*command, "org.neo4j.server.Neo4jCommunity", *folders], **where) as server:
        try:
            while not is_listening(http):
                if server.poll() is not None:
                    sys.exit("The server did not start.")
                time.sleep(0.2)
            yield {"NEO4J_URI": f"bolt://{config.LOOPBACK}:{bolt}", "NEO4J_PASSWORD": password}
        finally:
            server.terminate()


class OnNewerServer:
    """Has the tests' `glioma` workspace connect to the newer server, in place of starting its own."""

    def __init__(self, variables):
        self.variables = variables

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in self.variables.items() if fixturedef.argname == "glioma" else ():
                patch.setenv(name, value)
            return (yield)


with tempfile.TemporaryDirectory() as folder:
    download(Path(folder))
    with newer_server(sys.argv[1], Path(folder)) as variables:
        tests = sys.argv[2:] or [str(ROOT / "tests/queries/test_catalogue.py")]
        status = pytest.main(["-q", *tests], plugins=[OnNewerServer(variables)])
        os.environ.update(variables)
        with oncograph.open(Path(folder, "workspace")) as workspace:
            print(workspace.cypher("CALL dbms.components()"), workspace.query("census"), sep="\n")
        sys.exit(status)
