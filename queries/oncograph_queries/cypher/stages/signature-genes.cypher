// The genes that `signature` or `stage-genes` selected, with how often resampling chose them.
//
// $run: runs  The runs.
MATCH (g:Gene)-[s:SIGNATURE_OF]->(t:Trait) WHERE s.run IN $run
RETURN g.symbol AS gene, t.name AS trait, s.stage AS stage, s.layer AS layer, s.frequency AS frequency,
       s.coefficient AS coefficient, s.run AS run, CASE WHEN $draw THEN [g, s, t] END AS drawing
ORDER BY run, stage, frequency DESC, gene, layer
