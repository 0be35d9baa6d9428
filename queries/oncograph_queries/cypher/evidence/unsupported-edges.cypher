// A run's strongest inferred edges that no curated interaction supports.
// $run: run  The run.
// $source: sources = []  These sources of interactions. Default: all.
// $min_score: number = null  Ignore interactions that score lower. Those without a score count.
// $top: integer = 1000  How many edges; 0 for all.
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
WITH a, links, COLLECT {
  MATCH (a)-[known:INTERACTS_WITH]-(b) WHERE b IN ends
  WITH b, known WHERE ($source = [] OR known.source IN $source) AND coalesce(known.score >= $min_score, true)
  RETURN b
} AS supported
UNWIND links AS r
WITH a, r, endNode(r) AS b, supported WHERE NOT b IN supported
WITH a, r, b, coalesce(r.score, r.tom, r.r, r.consensus_rate, r.mutual_information, r.importance, r.effect) AS value
ORDER BY abs(value) DESC, a.symbol, b.symbol LIMIT CASE $top WHEN 0 THEN 2000000000 ELSE toInteger($top) END
WITH a, r, b, head([name IN ['score', 'tom', 'r', 'consensus_rate', 'mutual_information', 'importance', 'effect']
                    WHERE r[name] IS NOT NULL]) AS measure
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(r) AS type, r.run AS origin, measure, r[measure] AS value,
       coalesce(r.directed, r:REGULATES) AS directed,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
