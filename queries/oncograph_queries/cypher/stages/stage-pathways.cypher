// The pathway network of a `pathway-network` run, with the stages in which each pathway is enriched.
//
// $run: run  The pathway-network run.
MATCH (a)-[o:OVERLAPS {run: $run}]->(b)
RETURN a.id AS gene_set_a, b.id AS gene_set_b, o.w AS w, a.name AS name_a, b.name AS name_b,
       COLLECT { MATCH (m)-[e:ENRICHED_IN]->(a) WHERE e.run = $run RETURN m.name ORDER BY m.name } AS stages_a,
       COLLECT { MATCH (m)-[e:ENRICHED_IN]->(b) WHERE e.run = $run RETURN m.name ORDER BY m.name } AS stages_b,
       CASE WHEN $draw THEN [a, o, b] END AS drawing
ORDER BY w DESC, gene_set_a, gene_set_b
