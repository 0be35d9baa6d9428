"""Where a Neo4j server is, and how to log in."""

import os
from dataclasses import dataclass, field

from oncograph.errors import ServerError


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    browser: str | None = None
    """Browser's page; known only for the private server."""


def own_server() -> Address | None:
    """Give the user's own server, if the environment names one."""
    if not (uri := os.environ.get("NEO4J_URI")):
        return None
    if not uri.startswith(("bolt", "neo4j")) or "@" in uri:
        raise ServerError(
            "NEO4J_URI should look like bolt://HOST:7687 or neo4j+s://HOST, "
            "with the login in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )
