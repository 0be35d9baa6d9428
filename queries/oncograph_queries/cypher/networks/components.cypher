// A subnetwork with each edge's connected component, numbered from the largest.
//
// The Cypher gives the subnetwork, and the command adds `component` and `size`, ignoring directions.
// `--save-as NAME` writes the components back as Modules, for Browser and for later analyses.
// $genes: genes  The seeds.
// $source: sources = []  Walk these sources' edges. With no source and no run: every curated interaction.
// $run: runs = []  Walk these runs' inferred edges.
// $depth: integer = 0  How many steps of neighbours to add.
// $min_score: number = null  Leave out edges whose measure is below this in size. Edges without one stay.
// $max_degree: integer = null  Add no neighbour that has more partners than this.
// finish: components
MATCH (seed:Gene) WHERE seed.symbol IN $genes
WITH collect(seed) AS seeds
WITH reduce(found = seeds, step IN range(1, toInteger($depth)) | found + COLLECT {
  UNWIND found AS gene
  MATCH (gene)-[r:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES]-(near:Gene)
  WHERE NOT near IN found
    AND (r.source IN $source OR r.run IN $run OR ($source + $run = [] AND r:INTERACTS_WITH))
    AND ($min_score IS NULL OR $min_score <= abs(coalesce(
      r.score, r.tom, r.r, r.consensus_rate, r.mutual_information, r.importance, r.effect, $min_score)))
  WITH DISTINCT near
  WHERE $max_degree IS NULL OR $max_degree >= COUNT {
    MATCH (near)-[e:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES]-(partner:Gene)
    WHERE (e.source IN $source OR e.run IN $run OR ($source + $run = [] AND e:INTERACTS_WITH))
      AND ($min_score IS NULL OR $min_score <= abs(coalesce(
        e.score, e.tom, e.r, e.consensus_rate, e.mutual_information, e.importance, e.effect, $min_score)))
    RETURN DISTINCT partner
  }
  RETURN near
}) AS genes
UNWIND genes AS a
MATCH (a)-[r:INTERACTS_WITH|REGULATES|COEXPRESSED_WITH|GRN_LINK|REWIRED_WITH|INFLUENCES]->(b)
WHERE b IN genes
WITH a, r, b
WHERE (r.source IN $source OR r.run IN $run OR ($source + $run = [] AND r:INTERACTS_WITH))
  AND ($min_score IS NULL OR $min_score <= abs(coalesce(
    r.score, r.tom, r.r, r.consensus_rate, r.mutual_information, r.importance, r.effect, $min_score)))
WITH a, r, b, head([name IN ['score', 'tom', 'r', 'consensus_rate', 'mutual_information', 'importance', 'effect']
                    WHERE r[name] IS NOT NULL]) AS measure
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(r) AS type, coalesce(r.source, r.run) AS origin,
       measure, r[measure] AS value, coalesce(r.directed, r:REGULATES) AS directed,
       CASE WHEN $draw THEN [a, r, b] END AS drawing
ORDER BY gene_a, gene_b, origin
