// The modules that hold together in one condition more than in the others.
//
// $run: run  A `cci` run.
MATCH (m)-[c:CONCORDANT_IN {run: $run, specific: true}]->(t:Trait)
RETURN coalesce(m.id, m.name) AS module, t.name AS trait, c.condition AS condition, c.cci AS cci,
       c.cci_rest AS cci_rest, c.fwer_difference AS fwer_difference
ORDER BY cci - cci_rest DESC, module
