// The genes that a run placed in more than one module, as `lmqcm` can.
//
// $run: run  The run that found the modules.
MATCH (g:Gene)-[:IN_MODULE {run: $run}]->(m:Module)
WITH g, m ORDER BY m.name
WITH g, collect(m.name) AS modules
WHERE size(modules) > 1
RETURN g.symbol AS gene, size(modules) AS module_count, modules
ORDER BY module_count DESC, gene
