// The genes with the most partners in an inferred network.
//
// $run: run  The run that inferred it.
// $top: integer = 20  How many genes to return.
CALL () {
  MATCH (a)-[r:GRN_LINK {run: $run}]->(b) USING INDEX SEEK r:GRN_LINK(run) RETURN a, b
  UNION ALL MATCH (a)-[r:REGULATES {run: $run}]->(b) USING INDEX SEEK r:REGULATES(run) RETURN a, b
  UNION ALL MATCH (a)-[r:COEXPRESSED_WITH {run: $run}]->(b) USING INDEX SEEK r:COEXPRESSED_WITH(run) RETURN a, b
}
UNWIND [[a, b], [b, a]] AS ends
WITH ends[0] AS hub, count(DISTINCT ends[1]) AS degree
RETURN hub.symbol AS gene, degree
ORDER BY degree DESC, gene
LIMIT toInteger($top)
