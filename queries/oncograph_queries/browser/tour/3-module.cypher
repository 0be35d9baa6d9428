// A module
//
// This takes the module with the most enriched gene sets, and shows the traits that it follows and its top sets.
// For another, put MATCH (module:Module {id: 'RUN/NAME'}) in place of the first two lines.
MATCH (module:Module)
WITH module ORDER BY COUNT { (module)-[:ENRICHED_IN]->() } DESC, module.size DESC, module.id LIMIT 1
RETURN module,
       COLLECT { MATCH tie = (module)-->(:Trait) RETURN tie } AS traits,
       COLLECT { MATCH tie = (module)-[e:ENRICHED_IN]->() RETURN tie ORDER BY e.p_value LIMIT 8 } AS sets
