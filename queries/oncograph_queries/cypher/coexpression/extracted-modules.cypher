// The modules of a `dime` run, with their B-scores and genes.
//
// $run: run  A `dime` run.
MATCH (g:Gene)-[i:IN_MODULE]->(m:Module {run: $run})
WHERE i.run = $run AND m.b_score IS NOT NULL
WITH m, g ORDER BY i.degree DESC, g.symbol
RETURN m.id AS module, m.size AS size, m.w AS w, m.b_score AS b_score, collect(g.symbol) AS genes
ORDER BY b_score, module
