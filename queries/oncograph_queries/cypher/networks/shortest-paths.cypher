// Every shortest path from each of some genes to each of some others, ignoring direction.
//
// A row is one edge on a shortest path of one pair; `step` counts from `from_gene`.
// $genes: genes  Where the paths start.
// $to: genes  Where they end.
// $source: sources = []  Walk these sources' edges. With no source and no run: every curated interaction.
// $run: runs = []  Walk these runs' inferred edges.
// $min_score: number = null  Leave out edges whose measure is below this in size. Edges without one stay.
// $max_length: integer = null  Leave out pairs that are further apart.
MATCH (first:Gene) WHERE first.symbol IN $genes
MATCH (last:Gene) WHERE last.symbol IN $to
WITH first, last WHERE first <> last
MATCH path = allShortestPaths(
  (first)-[:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES*]-(last))
WHERE all(r IN relationships(path) WHERE
  (r.source IN $source OR r.run IN $run OR ($source + $run = [] AND r:INTERACTS_WITH))
  AND ($min_score IS NULL OR $min_score <= abs(coalesce(
    r.score, r.tom, r.r, r.consensus_rate, r.mutual_information, r.importance, r.effect, $min_score))))
WITH first, last, path WHERE $max_length IS NULL OR length(path) <= $max_length
UNWIND range(1, length(path)) AS step
WITH DISTINCT first, last, length(path) AS length, step, relationships(path)[step - 1] AS r
RETURN first.symbol AS from_gene, last.symbol AS to_gene, length, step,
       startNode(r).symbol AS gene_a, endNode(r).symbol AS gene_b, type(r) AS type,
       coalesce(r.source, r.run) AS origin, coalesce(r.directed, r:REGULATES) AS directed,
       CASE WHEN $draw THEN [startNode(r), r, endNode(r)] END AS drawing
ORDER BY from_gene, to_gene, step, gene_a, gene_b, origin
