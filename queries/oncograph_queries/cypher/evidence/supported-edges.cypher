// A run's inferred edges that a curated interaction supports.
// $run: run  The run.
// $source: sources = []  These sources of interactions. Default: all.
// $min_score: number = null  Ignore interactions that score lower. Those without a score count.
MATCH (a)-[r:COEXPRESSED_WITH|GRN_LINK|REGULATES|REWIRED_WITH|INFLUENCES]->(b) WHERE r.run = $run AND a:Gene AND b:Gene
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
