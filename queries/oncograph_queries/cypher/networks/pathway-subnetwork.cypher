// The edges among the genes of one pathway, GO term or other gene set.
// $set: set  The gene set, by id or name.
// $source: sources = []  Walk these sources' edges. With no source and no run: every curated interaction.
// $run: runs = []  Walk these runs' inferred edges.
MATCH (:GeneSet {key: $set})<-[:MEMBER_OF]-(gene)
WITH collect(gene) AS genes
UNWIND genes AS a
MATCH (a)-[r:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES]->(b)
WHERE b IN genes
WITH a, r, b
WHERE r.source IN $source OR r.run IN $run OR ($source + $run = [] AND r:INTERACTS_WITH)
WITH a, r, b, head([name IN ['score', 'tom', 'r', 'consensus_rate', 'mutual_information', 'importance', 'effect']
                    WHERE r[name] IS NOT NULL]) AS measure
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(r) AS type, coalesce(r.source, r.run) AS origin,
       measure, r[measure] AS value, coalesce(r.directed, r:REGULATES) AS directed,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
ORDER BY gene_a, gene_b, origin
