// The hubs' interactions
//
// Up to five partners of each hub: curated interactions first, where some are loaded, and then co-expression.
MATCH (module:Module)
WITH module ORDER BY COUNT { (module)-[:ENRICHED_IN]->() } DESC, module.size DESC, module.id LIMIT 1
MATCH (hub)-[membership:IN_MODULE]->(module)
WITH hub ORDER BY membership.connectivity DESC LIMIT 10
CALL (hub) {
  MATCH (hub)-[link:INTERACTS_WITH|COEXPRESSED_WITH]-(partner)
  RETURN link, partner ORDER BY type(link) DESC, coalesce(link.score, link.tom, 0) DESC, partner.symbol LIMIT 5
}
RETURN hub, link, partner
