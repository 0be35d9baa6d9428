// Where it came from
//
// Each run points to the cohorts, sources and earlier runs that it read. Click one to see its parameters.
MATCH lineage = (:Run)-[:USED]->()
RETURN lineage
