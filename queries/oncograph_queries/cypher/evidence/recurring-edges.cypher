// The pairs of genes that several runs link, in either direction.
// $runs: runs = []  These runs. Default: all.
// $min_runs: integer = 2  The fewest runs.
// $min_cohorts: integer = 0  The fewest cohorts. Runs on one cohort are not independent evidence.
MATCH (run:Run) WHERE $runs = [] OR run.name IN $runs
WITH run.name AS name, run.cohort AS cohort ORDER BY name
WITH collect(name) AS names, collect([name, cohort]) AS origins
UNWIND names AS name
// One branch a type, so that each uses its index. Only genes have `resolved`.
CALL (name) {
  MATCH (one)-[r:COEXPRESSED_WITH {run: name}]->(other) USING INDEX SEEK r:COEXPRESSED_WITH(run) RETURN one, r, other
  UNION ALL
  MATCH (one)-[r:GRN_LINK {run: name}]->(other) USING INDEX SEEK r:GRN_LINK(run) RETURN one, r, other
  UNION ALL
  MATCH (one)-[r:REGULATES {run: name}]->(other) USING INDEX SEEK r:REGULATES(run) RETURN one, r, other
  UNION ALL
  MATCH (one)-[r:REWIRED_WITH {run: name}]->(other) USING INDEX SEEK r:REWIRED_WITH(run) RETURN one, r, other
  UNION ALL
  MATCH (one)-[r:INFLUENCES {run: name}]->(other) USING INDEX SEEK r:INFLUENCES(run)
  WHERE one.resolved IS NOT NULL AND other.resolved IS NOT NULL
  RETURN one, r, other
}
WITH origins, name AS run, CASE WHEN one < other THEN [one, other] ELSE [other, one] END AS pair
WITH origins, pair, collect(run) AS found WHERE size(found) >= $min_runs
WITH pair, [origin IN origins WHERE origin[0] IN found] AS origins
WITH pair, [origin IN origins | origin[0]] AS runs,
     reduce(seen = [], o IN origins | CASE WHEN o[1] IS NULL OR o[1] IN seen THEN seen ELSE seen + o[1] END) AS cohorts
WHERE size(runs) >= $min_runs AND size(cohorts) >= $min_cohorts
WITH CASE WHEN pair[0].symbol < pair[1].symbol THEN pair ELSE reverse(pair) END AS pair, runs, cohorts
RETURN pair[0].symbol AS gene_a, pair[1].symbol AS gene_b, size(runs) AS run_count, size(cohorts) AS cohort_count,
       runs, cohorts, CASE WHEN $draw THEN pair END AS drawing
ORDER BY cohort_count DESC, run_count DESC, gene_a, gene_b
