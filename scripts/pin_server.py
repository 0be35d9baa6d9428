"""Write the pinned lists of Neo4j's jars and of Java's packages. Needs Maven.

Usage: python scripts/pin_server.py
"""

import asyncio
import hashlib
import subprocess
import tempfile
from pathlib import Path

import rattler
from rattler.exceptions import GatewayError, SolverError
from rattler.package import BuildString

from oncograph.server.install import NEO4J_VERSION

PINS = Path(__file__).parents[1] / "platform/oncograph/server/pins"
PLATFORMS = ("linux-64", "linux-aarch64", "osx-64", "osx-arm64")
OLDEST_SYSTEMS = {"__glibc": "2.17", "__linux": "4", "__unix": "0", "__osx": "11.0"}


def jar_rows(*artifacts):
    dependencies = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>".format(
            *artifact.split(":")
        )
        for artifact in artifacts
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>pins</groupId><artifactId>pins</artifactId>"
            f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
        )
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=jars.txt"]
        subprocess.run(["mvn", "-B", "-q", "dependency:list", *options], cwd=folder, check=True)
        lines = [line.split()[0] for line in Path(folder, "jars.txt").read_text().splitlines() if ":jar:" in line]
    for line in sorted(lines):
        group, artifact, *_, version, _, path = line.split(":")
        data = Path(path).read_bytes()
        location = "/".join([*group.split("."), artifact, version, Path(path).name])
        yield location, len(data), hashlib.sha256(data).hexdigest()


def java_rows():
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), BuildString("0"))
        for name, version in OLDEST_SYSTEMS.items()
    ]
    for platform in PLATFORMS:
        solving = rattler.solve(
            ["conda-forge"], ["openjdk 21.*"], platforms=[platform, "noarch"], virtual_packages=system
        )
        try:
            records = asyncio.run(solving)
        except (SolverError, GatewayError) as error:
            print(f"No Java pinned for {platform}: {error}")
            continue
        for record in sorted(records, key=lambda record: record.name.normalized):
            yield platform, f"{record.name.normalized} =={record.version} {record.build}", record.sha256.hex()


def write(name, rows):
    (PINS / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


write("neo4j.tsv", jar_rows(f"org.neo4j:neo4j:{NEO4J_VERSION}", f"org.neo4j.app:neo4j-server:{NEO4J_VERSION}"))
write("browser.tsv", (row for row in jar_rows("org.neo4j.client:neo4j-browser:5.24.0") if "browser" in row[0]))
write("java.tsv", java_rows())
