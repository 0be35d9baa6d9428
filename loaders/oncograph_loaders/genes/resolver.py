"""Turns any name of a gene into its current symbol, and never guesses between two genes."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import pandas as pd

from oncograph_loaders.errors import some

HUMAN = 9606
NODE_COLUMNS = ["id", "symbol", "name", "entrez_id", "ensembl_id", "location"]
COLUMNS = [*NODE_COLUMNS, "uniprot_ids", "previous_symbols", "aliases"]

_AMBIGUOUS = ""


def _loose(name: str) -> str:
    """Forget case, and the dots that R puts for hyphens."""
    return name.upper().replace(".", "-")


class Resolver:
    """Resolves by stable id, then approved symbol, previous symbol and alias. Lists are joined by `|`."""

    def __init__(self, genes: pd.DataFrame, taxon: int) -> None:
        self.genes = genes
        self.taxon = taxon

    def _index(self, *columns: str, loose: bool = False) -> dict[str, str]:
        index: dict[str, str] = {}
        symbols = self.genes["symbol"].tolist()
        for column in columns:
            for symbol, cell in zip(symbols, self.genes[column].tolist(), strict=True):
                for name in (_loose(cell) if loose else cell).split("|") if cell else ():
                    index[name] = symbol if index.get(name, symbol) == symbol else _AMBIGUOUS
        return index

    @cached_property
    def _approved(self) -> frozenset[str]:
        return frozenset(self.genes["symbol"])

    @cached_property
    def _tiers(self) -> list[tuple[dict[str, str], bool]]:
        stable = self._index("id", "entrez_id", "ensembl_id", "uniprot_ids")
        names = ("symbol", "previous_symbols", "aliases")
        return [(stable, False), *((self._index(column, loose=True), True) for column in names)]

    def _match(self, name: str) -> str | None:
        if name in self._approved:
            return name
        unversioned = re.sub(r"^(ENS[A-Z]*G\d+)\.\d+$", r"\1", name)
        for index, loose in self._tiers:
            if (symbol := index.get(_loose(name) if loose else unversioned)) is not None:
                return symbol
        return None

    def symbols(self, names: Iterable[str]) -> dict[str, str]:
        """Map each name to its gene's symbol. A name that finds no single gene maps to itself."""
        return {name: self._match(name) or name for name in set(names)}

    def notes(self, names: Iterable[str]) -> list[str]:
        """Say how many of the names were updated, ambiguous or unknown."""
        matches = {name: self._match(name) for name in sorted(set(names))}
        kinds = {
            "mapped to current symbols": [f"{name} → {to}" for name, to in matches.items() if to and to != name],
            "name several genes and are kept as they are": [n for n, to in matches.items() if to == _AMBIGUOUS],
            "match no gene and are kept as they are": [name for name, to in matches.items() if to is None],
        }
        return [
            f"{len(found):,} of {len(matches):,} names {kind}: {some(found, 3)}"
            for kind, found in kinds.items()
            if found
        ]

    def nodes(self, symbols: Iterable[str]) -> pd.DataFrame:
        """Give the properties of each symbol's Gene node, indexed by symbol."""
        index = pd.Index(sorted(set(symbols)), dtype=object)
        nodes = self.genes[NODE_COLUMNS].set_index("symbol").reindex(index)
        nodes = nodes.mask(nodes == "").assign(symbol=index, resolved=nodes["id"].notna(), taxon=self.taxon)
        return nodes.assign(id=nodes["id"].where(nodes["resolved"], f"unresolved:{self.taxon}:" + index))


@cache
def shipped_resolver(taxon: int) -> Resolver:
    """Give HGNC's table for human. For other species every feature keeps its own name."""
    if taxon != HUMAN:
        return Resolver(pd.DataFrame(columns=COLUMNS), taxon)
    return Resolver(pd.read_parquet(Path(__file__).with_name("hgnc.parquet")), taxon)
