"""Brings Gene nodes into line with a new gene table. Every step can be repeated, as a removal's can."""

from collections.abc import Sequence
from typing import Any, TypedDict

from oncograph.graph.cleanup import IN_BATCHES
from oncograph.graph.connection import Connection

BATCH = 5000


class Renaming(TypedDict):
    old: str
    """The id that the gene had."""
    node: dict[str, Any]
    """Its properties from now on. Under another `id`, it joins that gene."""


def _join(connection: Connection, rows: list[Renaming]) -> None:
    old = "UNWIND $rows AS row MATCH (old:Gene {id: row.old})"
    connection.rows(f"{old} MERGE (new:Gene {{id: row.node.id}}) ON CREATE SET new = row.node", {"rows": rows}, True)
    for (edge_type,) in connection.rows(f"{old}-[r]-() RETURN DISTINCT type(r)", {"rows": rows}):
        quoted = "`" + edge_type.replace("`", "``") + "`"
        for left, right in (("-", "->"), ("<-", "-")):
            text = f"""{old}{left}[r:{quoted}]{right}(other) MATCH (new:Gene {{id: row.node.id}})
                CALL (new, r, other) {{
                    CREATE (new){left}[moved:{quoted}]{right}(other) SET moved = properties(r) DELETE r
                }} {IN_BATCHES}"""
            connection.rows(text, {"rows": rows}, write=True)
    connection.rows(f"{old} DELETE old", {"rows": rows}, write=True)


def rename_genes(connection: Connection, renamings: Sequence[Renaming]) -> None:
    for start in range(0, len(renamings), BATCH):
        rows = renamings[start : start + BATCH]
        _join(connection, [row for row in rows if row["old"] != row["node"]["id"]])
        text = "UNWIND $rows AS row MATCH (gene:Gene {id: row.node.id}) SET gene += row.node"
        connection.rows(text, {"rows": rows}, write=True)
