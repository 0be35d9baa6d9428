"""Publishers' real files, against counts that were measured with other tools."""

from functools import cache

import pandas as pd
import pytest

from oncograph.errors import InputError
from oncograph.study.loading import LOADS
from oncograph.validation import validate
from oncograph_loaders.genes.resolver import shipped_resolver
from support import reference, shared

INFO = "string/*info*"
SELF, SPECIES = "self-interaction", "another species"


def files(patterns):
    return [path for pattern in patterns.split() for path in sorted(shared("data/knowledge").glob(pattern))]


@cache
def read(kind, patterns, **options):
    load = validate(LOADS[kind], {"files": files(patterns), **options}, kind)
    return load.read("x", shipped_resolver(load.species()))


def account(loaded, position=0):
    counted, kept = loaded.accounts[position]
    return counted.summary(kept)


def edges(loaded, edge_type):
    """Give edges by symbol or set id."""
    names = {f"Gene:{key}": symbol for symbol, key in loaded.fragment.genes["id"].items()}
    batch = next(batch for batch in loaded.fragment.edges if batch.type == edge_type)
    a, b = (
        end.rename_categories(lambda node: names.get(node) or node.partition("/")[2]).astype(object)
        for end in (batch.starts, batch.ends)
    )
    return batch.properties.reset_index(drop=True).reindex(range(len(a))).assign(a=a, b=b)


def sets(loaded):
    return loaded.fragment.nodes[0].table.set_index("id")


@pytest.mark.parametrize(
    ("kind", "patterns", "rows", "kept", "dropped"),
    [
        # Where symbols of one gene merge, a few less are kept than there are distinct pairs in the file.
        ("interactions", "hprd/*", 39240, range(36860, 36868), {SELF: 2154, "protein without a gene symbol": 198}),
        ("interactions", f"string/*links.detailed*excerpt* {INFO}", 5000, range(4990, 5000), {}),
        ("interactions", f"{INFO} string/*links.v12*", 49, 49, {}),
        ("interactions", f"string/*full* {INFO}", 9, 7, None),
        ("interactions", f"string/*physical* string/*aliases* {INFO}", 3, 3, {}),
        ("interactions", "string/yeast/*", 352606, 176303, {}),
        ("interactions", "string/*.tsv", 1782, 891, {}),
        ("interactions", "biogrid/*GENE*", 159, 98, {SPECIES: 22, "genetic interaction (see --genetic)": 2}),
        ("interactions", "biogrid/*excerpt.tab3*", 50, 17, {SPECIES: 33}),
        ("interactions", "biogrid/*tab2*", 50, 49, {SELF: 1}),
        ("interactions", "biogrid/*mitab*", 1, 1, {}),
        ("interactions", "intact/intact*", 49, range(1, 17), {SPECIES: 49 - 16}),
        ("interactions", "intact/*legacy*", 312, range(1, 244), {SPECIES: 312 - 243}),
        ("interactions", "intact/mitab-2*", 823, range(1, 478), {SPECIES: 823 - 477}),
        ("interactions", "intact/brca2*", 14, range(1, 11), {SPECIES: 4}),
        ("interactions", "consensuspathdb/*", 7, 4, {SELF: 1, "complex of three or more proteins": 2}),
        ("interactions", "wang*/*", 62937, 57090, {SELF: 500}),
        ("interactions", "sif/tca*", 24, 24, {}),
        ("interactions", "sif/test*", 66, 35, {"relation with a small molecule": 31}),
        ("pathways", "reactome/Ensembl*", 186, range(1, 96), {SPECIES: 186 - 95}),
        ("pathways", "go/*excerpt* go/go-basic*", 4959, range(1, 4960), {"NOT annotation": 17}),
        ("pathways", "go/*isoform*", 149061, range(1, 149062), {"NOT annotation": 179}),
        ("pathways", "ncbi/gene2go* go/goslim*", 9, range(1, 10), None),
        ("pathways", "kegg/hsa04010.xml", 300, 300, {}),
        ("pathways", "kegg/hsa05210.xml", 84, 84, {}),
        ("families", "hgnc/*.csv.gz", 29872, 29872, {}),
        ("genes", "hgnc/2019-01/*", 42741, 41562, {"withdrawn": 1179}),
        ("genes", "ncbi/Homo*", 61649, 61575, {SPECIES: 73, "placeholder": 1}),
        ("genes", "orgdb_export/genes*", 77614, 77614, {}),
        ("cancer-genes", "cancer_genes/IntOGen*", 633, 633, {}),
        ("cancer-genes", "cancer_genes/*census*", 4, 4, {}),
        ("regulators", "tf/lambert*", 1639, 1639, {}),
        ("regulators", "tf/allTFs*", 1797, 1797, {}),
        ("regulators", "tf/trrust*", 9396, range(8420, 8428), {}),
        ("regulators", "tf/collectri*", 43056, 43056, {}),
        ("regulators", "tf/dorothea*", 29086, range(29080, 29087), {}),
        ("regulators", "mirtarbase/*", 9180, range(8900, 9081), {SPECIES: 85}),
        ("network", "grn_outputs/aracne/*", 6013, 6013, {}),
        ("network", "grn_outputs/aracne_ap/*", 19298, 19298, {}),
        ("network", "grn_outputs/aracne3/*", 4379, 4379, {}),
        ("network", "grn_outputs/genie3/*", 342, 342, {}),
        ("network", "grn_outputs/grnboost2/*", 342, 342, {}),
        ("network", "grn_outputs/wgcna/*", 8429, 8429, {}),
        ("modules", "grn_outputs/wgcna/*nodes*", 301, 301, {}),
    ],
)
def test_accounts(kind, patterns, rows, kept, dropped):
    found = account(read(kind, patterns))
    assert found["read"] == rows
    assert found["kept"] in (kept if isinstance(kept, range) else [kept])
    if dropped is not None:
        assert dropped.items() <= found["dropped"].items() if dropped else not found["dropped"]


@pytest.mark.parametrize(
    ("kind", "patterns", "count", "genes"),
    [
        ("pathways", "msigdb/h.all*", 50, 4384),
        ("pathways", "msigdb/*kegg*", 186, 5241),
        ("pathways", "msigdb/*biocarta*", 289, 1476),
        ("pathways", "msigdb/c3*", 221, 7449),
        ("pathways", "wikipathways/*", 462, 6249),
        ("families", "hgnc/*.csv.gz", 1498, 24952),
    ],
)
def test_collections(kind, patterns, count, genes):
    loaded = read(kind, patterns)
    assert len(sets(loaded)) == count
    assert genes - 5 <= len(loaded.fragment.genes) <= genes


@pytest.mark.parametrize(
    ("kind", "patterns", "options", "cause"),
    [
        ("interactions", INFO, {}, "no data of its own"),
        ("interactions", "string/*links.v12*", {}, "protein.info"),
        ("interactions", f"string/*links.v12* {INFO}", {"channels": "database"}, "only combined scores"),
        ("interactions", "string/yeast/*links*", {"taxon": 9606}, "of taxon 4932"),
        ("interactions", "hprd/* sif/tca*", {}, "several formats"),
        ("interactions", "sif/tca*", {"min_score": 0.4}, "no scores"),
        ("interactions", "sif/tca*", {"channels": "database"}, "applies to string"),
        ("interactions", "biogrid/*tab2*", {"genetic": True}, "all were dropped: 50 physical"),
        ("interactions", "msigdb/h.all*", {}, "load pathways"),
        ("pathways", "go/go-basic*", {}, "annotations"),
        ("pathways", "reactome/*Relation*", {}, "no data of its own"),
        ("pathways", "ncbi/gene2go*", {"taxon": 9606}, "no rows of taxon 9606. Its taxa are 3702"),
    ],
)
def test_refusals(kind, patterns, options, cause):
    with pytest.raises(InputError, match=cause):
        read(kind, patterns, **options)


def test_hprd_has_no_false_hub_and_one_spelling_of_each_experiment():
    found = edges(read("interactions", "hprd/*"), "INTERACTS_WITH")
    degrees = pd.concat([found["a"], found["b"]]).value_counts()
    assert degrees[:3].to_dict() == {"TP53": 269, "YWHAG": 246, "EP300": 209}
    assert "-" not in degrees and "AARS1" in degrees and "AARS" not in degrees
    assert set(found["evidence"].explode()) == {"in vivo", "in vitro", "yeast 2-hybrid"}


def test_string_cut_and_channels():
    links = f"string/*links.detailed*excerpt* {INFO}"
    assert account(read("interactions", links, min_score=700))["dropped"] == {"score below 0.7": 5000 - 115}
    assert account(read("interactions", links, min_score=0.4))["dropped"] == {"score below 0.4": 5000 - 608}
    every = ("neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "database", "textmining")
    published, ours = (edges(read("interactions", links, channels=chosen), "INTERACTS_WITH") for chosen in ((), every))
    assert (ours["score"] - published["score"]).abs().max() < 0.005
    only = edges(read("interactions", links, channels="database"), "INTERACTS_WITH")
    raw = pd.read_csv(files(links)[0], sep=" ")
    assert set(only["score"]) == set(raw["database"][raw["database"] > 0] / 1000)


def test_mitab_filters():
    raw = pd.read_csv(files("intact/*legacy*")[0], sep="\t", quoting=3)
    human = raw[raw.iloc[:, 9].str.contains(":9606") & raw.iloc[:, 10].str.contains(":9606")]
    mint = account(read("interactions", "intact/*legacy*", evidence="mint"))
    assert mint["dropped"]["other evidence"] == (~human.iloc[:, 12].str.contains("MI:0471")).sum()
    direct = edges(read("interactions", "intact/*legacy*", direct=True), "INTERACTS_WITH")
    assert not set(direct["evidence"].explode()) & {"spoke expansion", "colocalization", "proximity"}
    assert direct["score"].between(0, 1).all()


def test_wang_goes_by_ids_and_keeps_signs():
    found = edges(read("interactions", "wang*/*"), "REGULATES").set_index(["a", "b"])["mode"]
    assert found["EDNRA", "NBN"] == 1 and set(found.dropna()) == {1, -1}
    genes = read("interactions", "wang*/*").fragment.genes.index
    assert {"SEPTIN2", "MARCHF2", "DELEC1"} <= set(genes) and not genes.str.match(r"\d\d-").any()


def test_reactome_holds_only_human_genes_under_its_roots():
    loaded = read("pathways", "reactome/ReactomePathways*")
    assert loaded.fragment.genes["resolved"].mean() > 0.999
    members = edges(loaded, "MEMBER_OF").groupby("b")["a"].agg(set)
    assert members["R-HSA-164843"] == {"BANF1", "HMGA1", "LIG4", "PSIP1", "XRCC4", "XRCC5", "XRCC6"}
    assert not members["R-HSA-5663205"] & {"SYNE1", "TAT", "XK", "PBRM1", "PCSK2"}
    assert account(loaded, 1)["dropped"][SPECIES] == 22275 - 2647
    assert sets(loaded)["top_level"].sum() in (28, 29) and sets(loaded).loc["R-HSA-162582", "top_level"]


def test_go_propagates_as_bioconductor_does():
    tables = "orgdb_export/go_bp_annotation* orgdb_export/*parents* orgdb_export/*terms*"
    expected = pd.read_csv(files("orgdb_export/*counts*")[0], sep="\t", index_col=0)["n_genes"]
    assert sets(read("pathways", tables, relations="all"))["size"].to_dict() == expected.to_dict()
    apoptosis = sets(read("pathways", tables)).loc["GO:0006915"]
    assert (apoptosis["name"], apoptosis["size"]) == ("apoptotic process", 1027)


@pytest.mark.parametrize(
    ("kind", "patterns", "table"),
    [("regions", "orgdb_export/gene_loc*", "gpea_window_1mb"), ("families", "hgnc/hgnc*", "gpea_hgnc_family")],
)
def test_sets_of_the_bladder_study_match_r(kind, patterns, table):
    ids = reference("bladder/dyrskjot/genes", index_col=None, dtype=str)["entrez_id"].dropna()
    members = edges(read(kind, patterns), "MEMBER_OF")
    genes = read(kind, patterns).fragment.genes
    sizes = members[members["a"].isin(genes.index[genes["entrez_id"].isin(ids)])]["b"].value_counts()
    expected = reference(f"bladder/dyrskjot/{table}")["genes"].rename(str)
    assert (sizes.reindex(expected.index) == expected).mean() > 0.98


def test_gtf_keeps_the_y_copy_as_the_same_gene():
    loaded = read("regions", "gencode/*")
    assert account(loaded, 1)["read"] == 1543 and account(loaded, 1)["kept"] == 52
    windows = edges(loaded, "MEMBER_OF").groupby("a")["b"].agg(set)
    assert windows["PAK5"] == {"chr20:9000000", "chr20:9500000"}
    assert {name[:4] for name in windows["AKAP17A"]} == {"chrX", "chrY"}


def test_roles_and_modes():
    roles = edges(read("cancer-genes", "cancer_genes/cancerGeneList.tsv"), "MEMBER_OF")["role"].fillna("neither")
    assert roles.value_counts().to_dict() == {"oncogene": 358, "suppressor": 310, "both": 54, "neither": 420}
    assert edges(read("cancer-genes", "cancer_genes/IntOGen*"), "MEMBER_OF")["mutated_samples"].max() == 9192
    collectri = edges(read("regulators", "tf/collectri*"), "REGULATES")
    assert ((collectri["mode"] == -1).sum(), (collectri["a"] == collectri["b"]).sum()) == (5802, 462)
    trrust = edges(read("regulators", "tf/trrust*"), "REGULATES")
    both = trrust[trrust["evidence"].map({"Activation", "Repression"}.issubset)]
    assert len(both) == 207 and both["mode"].isna().all()
    assert account(read("regulators", "tf/dorothea*", evidence="A"))["dropped"] == {"other evidence": 29086 - 5434}


def test_mature_mirnas_join_precursors():
    targets = edges(read("regulators", "mirtarbase/*"), "REGULATES").groupby("a")["b"].agg(set)
    assert "PTEN" in targets["MIR21"]
    assert "BCL2" in targets["MIR16-1"] & targets["MIR16-2"] & targets["hsa-miR-16-5p"]


def test_gene_info_agrees_with_hgnc_on_identity():
    genes = read("genes", "ncbi/Homo*").tables["genes"].set_index("entrez_id")
    assert genes.loc["4540", ["id", "symbol"]].tolist() == ["HGNC:7461", "MT-ND5"]
    assert genes.loc[["7006", "100124696"], "symbol"].tolist() == ["TEC", "TEC_100124696"]


def test_the_shipped_table_is_hgncs():
    pd.testing.assert_frame_equal(read("genes", "hgnc/hgnc*").tables["genes"], shipped_resolver(9606).genes)
