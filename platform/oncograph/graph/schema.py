"""The graph's node labels and edge types, declared once.

Genes are shared. Every other node, and every edge, belongs to one entry (a source, cohort or run) and carries
the `revision` in which that entry was written. Such a node is identified by `key` and `revision`.
"""

from dataclasses import dataclass
from typing import Literal

EntryKind = Literal["source", "cohort", "run"]

ENTRY_LABELS: dict[EntryKind, str] = {"source": "Source", "cohort": "Cohort", "run": "Run"}
STATE_LABEL = "Oncograph"
SET_LABELS = ("Pathway", "GOTerm", "GeneFamily", "Region")


@dataclass(frozen=True)
class NodeType:
    meaning: str
    properties: str
    color: str
    caption: str = "name"
    indexed: tuple[str, ...] = ()
    lasting: bool = True
    """Whether the same key means the same thing after its entry is replaced, so that others' edges carry over."""


@dataclass(frozen=True)
class EdgeType:
    starts: tuple[str, ...]
    ends: tuple[str, ...]
    meaning: str
    properties: str = ""
    owners: tuple[EntryKind, ...] = ("run",)
    """The kinds of entry that write it. Each is also the property that holds the entry's name."""


NODES = {
    "Gene": NodeType(
        "A gene, or a feature that resolves to none.",
        "id, symbol, name, resolved, taxon, entrez_id, ensembl_id, location",
        "#4C8EDA",
        caption="symbol",
        indexed=("symbol",),
    ),
    "GeneSet": NodeType(
        f"A curated set of genes, also labelled {', '.join(SET_LABELS[:-1])} or {SET_LABELS[-1]}.",
        "id, name, source, size; top_level, namespace, chromosome, start, end, cancer_genes, regulators",
        "#8DCC93",
        indexed=("id", "name", "source", "cancer_genes"),
    ),
    "Source": NodeType("A loaded file of public knowledge.", "name, format, release, checksum, licence", "#A5ABB6"),
    "Cohort": NodeType("Samples with their matrices and traits.", "name, layers, samples", "#D9C8AE"),
    "Sample": NodeType("One sample.", "name, cohort, its clinical values", "#ECB5C9", indexed=("cohort",)),
    "Trait": NodeType("A clinical variable of one cohort.", "name, cohort, type, levels", "#F16667", indexed=("name",)),
    "Run": NodeType("One use of a method.", "name, method, parameters, seed, inputs, versions, created", "#C990C0"),
    "Module": NodeType(
        "Genes that a run grouped.", "id, name, run, size", "#F79767", indexed=("id", "name", "run"), lasting=False
    ),
    "Subtype": NodeType(
        "Samples that a run grouped.", "id, name, run, size", "#FFC454", indexed=("id", "run"), lasting=False
    ),
}

_GENE, _FEATURE, _TRAIT = ("Gene",), ("Gene", "Module", "GeneSet"), ("Trait",)

EDGES = {
    "INTERACTS_WITH": EdgeType(
        _GENE, _GENE, "A curated interaction, once a pair and source.", "score, evidence, pubmed, genetic", ("source",)
    ),
    "REGULATES": EdgeType(_GENE, _GENE, "A regulator and its target.", "mode, the method's measure", ("source", "run")),
    "COEXPRESSED_WITH": EdgeType(_GENE, _GENE, "Co-expression, once a pair and run.", "tom or r, condition"),
    "GRN_LINK": EdgeType(_GENE, _GENE, "An inferred direct dependence.", "mutual_information, consensus_rate"),
    "REWIRED_WITH": EdgeType(_GENE, _GENE, "A link that differs between groups.", "score, p_value, fdr"),
    "MEMBER_OF": EdgeType(_GENE, ("GeneSet",), "A gene in a set.", "role", owners=("source",)),
    "CHILD_OF": EdgeType(("GeneSet",), ("GeneSet",), "A set and its parent.", "relation", owners=("source",)),
    "IN_MODULE": EdgeType(_GENE, ("Module",), "A gene in a module.", "kme, connectivity, hub"),
    "HUB_OF": EdgeType(_GENE, ("Module",), "A hub by the rules of a `hubs` run.", "kme, gs, all_rules"),
    "PRESERVED_IN": EdgeType(
        ("Module",), ("Run",), "A module's preservation in a run's second cohort.", "preserved, z_summary, median_rank"
    ),
    "CONCORDANT_IN": EdgeType(("Module",), _TRAIT, "A module's concordance in one level.", "condition, cci, specific"),
    "ENRICHED_IN": EdgeType(("Module", "Run"), ("GeneSet",), "An enriched set.", "overlap, p_value, fdr"),
    "OVERLAPS": EdgeType(("GeneSet",), ("GeneSet",), "Sets that share genes.", "shared, w, jaccard"),
    "DIFFERENTIAL_IN": EdgeType(_FEATURE, _TRAIT, "Differential expression.", "log_fc or f, p_value, fdr"),
    "ASSOCIATED_WITH": EdgeType(_FEATURE, _TRAIT, "Association with a trait.", "r, p_value, fdr"),
    "PROGNOSTIC_FOR": EdgeType(_FEATURE, _TRAIT, "Association with survival.", "hazard_ratio, p_value, fdr"),
    "SIGNATURE_OF": EdgeType(_FEATURE, _TRAIT, "A feature of a fitted model.", "coefficient, frequency"),
    "MASTER_REGULATOR_OF": EdgeType(_GENE, _TRAIT, "A regulator whose targets follow a trait.", "nes, p_value, fdr"),
    "CANDIDATE_FOR": EdgeType(_GENE, _TRAIT, "A ranked candidate biomarker.", "rank"),
    "INFLUENCES": EdgeType(
        (*_FEATURE, "Trait"), (*_FEATURE, "Trait"), "A hypothesised cause.", "effect, support, directed"
    ),
    "IN_COHORT": EdgeType(("Sample",), ("Cohort",), "A sample's cohort.", owners=("cohort",)),
    "IN_SUBTYPE": EdgeType(("Sample",), ("Subtype",), "A sample's subtype.", "silhouette"),
    "USED": EdgeType(("Run",), tuple(ENTRY_LABELS.values()), "What a run read."),
}

OWNED_LABELS = tuple(label for label in NODES if label != "Gene")


def identity(label: str) -> str:
    return "id" if label == "Gene" else "key"


def statements() -> list[str]:
    """List the constraints and indexes. Each may be run again."""

    def define(what: str, name: str, body: str) -> str:
        return f"CREATE {what} oncograph_{name.lower()} IF NOT EXISTS FOR {body}"

    unique = {"Gene": "n.id", STATE_LABEL: "n.name"} | dict.fromkeys(OWNED_LABELS, "n.key, n.revision")
    indexed = [(label, name) for label, node in NODES.items() for name in node.indexed]
    indexed += [(label, "key") for label in OWNED_LABELS] + [(label, "name") for label in ENTRY_LABELS.values()]
    return [
        *(define("CONSTRAINT", label, f"(n:{label}) REQUIRE ({key}) IS UNIQUE") for label, key in unique.items()),
        *(define("INDEX", f"{label}_{name}", f"(n:{label}) ON (n.{name})") for label, name in indexed),
        *(
            define("INDEX", f"{name}_{owner}", f"()-[r:{name}]-() ON (r.{owner})")
            for name, edge in EDGES.items()
            for owner in edge.owners
        ),
    ]
