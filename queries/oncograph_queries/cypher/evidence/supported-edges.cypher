// A run's inferred edges that a curated interaction supports.
// $run: run  The run.
// $source: sources = []  These sources of interactions. Default: all.
// $min_score: number = null  Ignore interactions that score lower. Those without a score count.
WITH $run AS name
// One branch a type, so that each uses its index. Only genes have `resolved`.
CALL (name) {
  MATCH (a)-[r:COEXPRESSED_WITH {run: name}]->(b) USING INDEX SEEK r:COEXPRESSED_WITH(run) RETURN a, r, b
  UNION ALL
  MATCH (a)-[r:GRN_LINK {run: name}]->(b) USING INDEX SEEK r:GRN_LINK(run) RETURN a, r, b
  UNION ALL
  MATCH (a)-[r:REGULATES {run: name}]->(b) USING INDEX SEEK r:REGULATES(run) RETURN a, r, b
  UNION ALL
  MATCH (a)-[r:REWIRED_WITH {run: name}]->(b) USING INDEX SEEK r:REWIRED_WITH(run) RETURN a, r, b
  UNION ALL
  MATCH (a)-[r:INFLUENCES {run: name}]->(b) USING INDEX SEEK r:INFLUENCES(run)
  WHERE a.resolved IS NOT NULL AND b.resolved IS NOT NULL
  RETURN a, r, b
}
WITH a, collect(r) AS links, collect(b) AS ends
MATCH (a)-[known:INTERACTS_WITH]-(b) WHERE b IN ends
WITH a, b, links, known
WHERE ($source = [] OR known.source IN $source) AND coalesce(known.score >= $min_score, true)
WITH a, b, links, known ORDER BY known.source
WITH a, b, links, collect(DISTINCT known.source) AS sources, max(known.score) AS score
UNWIND [link IN links WHERE endNode(link) = b] AS r
WITH a, r, b, sources, score,
     head([name IN ['score', 'tom', 'r', 'consensus_rate', 'mutual_information', 'importance', 'effect']
            WHERE r[name] IS NOT NULL]) AS measure
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(r) AS type, r.run AS origin, measure, r[measure] AS value,
       coalesce(r.directed, r:REGULATES) AS directed, sources, score,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
ORDER BY abs(value) DESC, gene_a, gene_b
