// The ranked candidate biomarkers, with their lines of evidence and the runs that these come from.
//
// $run: runs = []  These `candidates` runs. With none: all.
// $top: integer = 50  How many genes of each run to return.
MATCH (ranking:Run) WHERE ranking.name IN $run OR $run = []
MATCH (g)-[c:CANDIDATE_FOR {run: ranking.name}]->(t) USING INDEX SEEK c:CANDIDATE_FOR(run)
WHERE c.rank <= $top
RETURN c.run AS run, t.name AS trait, c.rank AS rank, g.symbol AS gene, c.replicated AS replicated,
       c.evidence AS evidence, c.runs AS runs, CASE WHEN $draw THEN [g, c, t] END AS drawing
ORDER BY run, rank
