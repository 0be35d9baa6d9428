// The edges among the genes of one module.
// $module: module  The module, as RUN/NAME.
// $source: sources = []  These sources' edges. With no source and no run: its own run's, and curated interactions.
// $run: runs = []  These runs' inferred edges.
MATCH (module:Module {id: $module})<-[:IN_MODULE]-(gene)
WITH module.run AS own, collect(gene) AS genes
UNWIND genes AS a
MATCH (a)-[r:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES]->(b)
WHERE b IN genes
WITH a, r, b, own
WHERE r.source IN $source OR r.run IN $run OR ($source + $run = [] AND (r:INTERACTS_WITH OR r.run = own))
WITH a, r, b, head([name IN ['score', 'tom', 'r', 'consensus_rate', 'mutual_information', 'importance', 'effect']
                    WHERE r[name] IS NOT NULL]) AS measure
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(r) AS type, coalesce(r.source, r.run) AS origin,
       measure, r[measure] AS value, coalesce(r.directed, r:REGULATES) AS directed,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
ORDER BY gene_a, gene_b, origin
