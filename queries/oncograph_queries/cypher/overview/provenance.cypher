// Where a result came from: a run, and every run, cohort and source that it rests on.
//
// The `run` or `source` of any edge is a name to ask about.
// $name: entry  The run, source or cohort.
CALL () {
  MATCH (n:Run {name: $name}) RETURN n
  UNION MATCH (n:Source {name: $name}) RETURN n
  UNION MATCH (n:Cohort {name: $name}) RETURN n
}
MATCH (n)-[:USED*0..]->(entry)
WITH DISTINCT entry
RETURN entry.name AS name, toLower(labels(entry)[0]) AS kind, entry.method AS method, entry.created AS created,
       COLLECT { MATCH (entry)-[:USED]->(input) RETURN input.name ORDER BY input.name } AS used,
       entry.release AS release, entry.licence AS licence, entry.checksum AS checksum, entry.parameters AS parameters,
       CASE WHEN $draw THEN [entry, [(entry)-[used:USED]->() | used]] END AS drawing
ORDER BY entry.revision DESC
