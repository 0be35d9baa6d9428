// The co-expression edges that hold in the samples of one condition.
//
// $run: run  A `kinc` run that was given a trait.
// $condition: texts = []  Only these conditions.
MATCH (a)-[e:COEXPRESSED_WITH {run: $run}]->(b)
WHERE e.condition IS NOT NULL AND ($condition = [] OR e.condition IN $condition)
RETURN a.symbol AS gene_a, b.symbol AS gene_b, e.r AS r, e.condition AS condition, e.samples AS samples,
       e.condition_p AS condition_p, CASE WHEN $draw THEN [a, e, b] END AS drawing
ORDER BY abs(r) DESC, gene_a, gene_b
