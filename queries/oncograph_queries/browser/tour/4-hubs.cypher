// Its hubs
//
// The ten genes that are best connected within the module. Double-click one to see what else is known about it.
MATCH (module:Module)
WITH module ORDER BY COUNT { (module)-[:ENRICHED_IN]->() } DESC, module.size DESC, module.id LIMIT 1
MATCH (gene)-[membership:IN_MODULE]->(module)
RETURN gene, membership, module
ORDER BY membership.connectivity DESC LIMIT 10
