// The edges of an inferred network inside the gene sets that `gpea` found most enriched.
//
// $run: run  The gpea run.
// $source: sources = []  Only sets of these sources, such as the genomic windows.
// $top: integer = 3  How many sets to take.
MATCH (gpea:Run {name: $run})-[e:ENRICHED_IN]->(s:GeneSet)
WHERE s.source IN $source OR $source = []
WITH gpea, s ORDER BY e.p_value, s.key LIMIT toInteger($top)
WITH s, COLLECT { MATCH (gpea)-[:USED]->(used:Run) RETURN used.name } AS networks,
     COLLECT { MATCH (s)<-[:MEMBER_OF]-(gene) RETURN gene } AS members
UNWIND members AS a
MATCH (a)-[r:GRN_LINK|REGULATES|COEXPRESSED_WITH]->(b)
WHERE r.run IN networks AND b IN members
RETURN a.symbol AS gene_a, b.symbol AS gene_b, s.id AS gene_set, s.name AS name, r:REGULATES AS directed,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
ORDER BY gene_set, gene_a, gene_b
