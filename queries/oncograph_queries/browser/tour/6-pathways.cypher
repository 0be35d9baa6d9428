// The pathway network
//
// The module's top gene sets, joined through the central genes that they share. For overlaps as numbers, run
// oncograph query pathway-overlap.
MATCH (module:Module)
WITH module ORDER BY COUNT { (module)-[:ENRICHED_IN]->() } DESC, module.size DESC, module.id LIMIT 1
WITH COLLECT { MATCH (module)-[e:ENRICHED_IN]->(s) RETURN s ORDER BY e.p_value LIMIT 8 } AS sets,
     COLLECT { MATCH (g)-[m:IN_MODULE]->(module) RETURN g ORDER BY m.connectivity DESC LIMIT 25 } AS genes
UNWIND genes AS gene
MATCH (gene)-[member:MEMBER_OF]->(gene_set) WHERE gene_set IN sets
RETURN gene, member, gene_set
