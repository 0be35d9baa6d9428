// The genes with the most partners in an inferred network.
//
// $run: run  The run that inferred it.
// $top: integer = 20  How many genes to return.
CALL () {
  MATCH (a)-[:GRN_LINK {run: $run}]->(b) RETURN a, b
  UNION ALL MATCH (a)-[:REGULATES {run: $run}]->(b) RETURN a, b
  UNION ALL MATCH (a)-[:COEXPRESSED_WITH {run: $run}]->(b) RETURN a, b
}
UNWIND [[a, b], [b, a]] AS ends
WITH ends[0] AS hub, count(DISTINCT ends[1]) AS degree
RETURN hub.symbol AS gene, degree
ORDER BY degree DESC, gene
LIMIT $top
