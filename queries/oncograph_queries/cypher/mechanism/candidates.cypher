// The ranked candidate biomarkers, with their lines of evidence and the runs that these come from.
//
// $run: runs = []  These `candidates` runs. With none: all.
// $top: integer = 50  How many genes of each run to return.
MATCH (g:Gene)-[c:CANDIDATE_FOR]->(t:Trait)
WHERE (c.run IN $run OR $run = []) AND c.rank <= $top
RETURN c.run AS run, t.name AS trait, c.rank AS rank, g.symbol AS gene, c.replicated AS replicated,
       c.evidence AS evidence, c.runs AS runs, CASE WHEN $draw THEN [g, c, t] END AS drawing
ORDER BY run, rank
