"""The glioma example from files to graph, against R's answers."""

from oncograph_loaders.genes.resolver import HUMAN, shipped_resolver
from support import reference


def test_hubs_are_the_references_under_current_symbols(glioma):
    expected = reference("glioma/phillips_deg/hubs")
    current = expected.index.map(shipped_resolver(HUMAN).symbols(expected.index))
    found = glioma.cypher("MATCH (g)-[h:HUB_OF {run: 'hubs'}]->() RETURN g.symbol AS gene, h.all_rules AS all_rules")
    assert len(found) == 26 and set(found["gene"]) == set(current[expected["hub"] == 1])
    assert found["all_rules"].sum() == 17
    assert set(found["gene"][found["all_rules"]]) == set(current[expected["all_rules"] == 1])


def test_matrix_and_cell_cycle_modules_follow_grade_in_both_cohorts(glioma):
    for pathway, size in (("Extracellular matrix organization", 272), ("Cell Cycle, Mitotic", 160)):
        found = glioma.cypher(
            """MATCH (:Pathway {name: $pathway})<-[:ENRICHED_IN {run: 'pathways'}]-(m:Module)
               MATCH (m)-[a:ASSOCIATED_WITH]->(t:Trait {name: 'grade'})
               RETURN t.cohort AS cohort, m.size AS size, a.r AS r, a.descriptive AS descriptive ORDER BY cohort""",
            pathway=pathway,
        )
        assert list(found["cohort"]) == ["freije", "phillips"] and list(found["descriptive"]) == [False, True]
        assert (found["size"] == size).all() and (found["r"] > 0.4).all()


def test_hubs_carry_their_degree_in_the_graph(glioma):
    hubs = glioma["hubs"]["hubs"].set_index("gene")["ppi_degree"]
    degrees = glioma.cypher(
        """MATCH (g:Gene) WHERE g.symbol IN $genes
           RETURN g.symbol AS gene, COUNT { (g)-[:INTERACTS_WITH {source: 'hprd'}]-() } AS degree""",
        genes=list(hubs.index),
    )
    assert hubs.to_dict() == degrees.set_index("gene")["degree"].to_dict() and hubs.sum() > 50
