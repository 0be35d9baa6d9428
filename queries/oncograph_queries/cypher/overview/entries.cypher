// The sources, cohorts and runs in the graph, oldest first.
MATCH (entry:Source|Cohort|Run)
RETURN entry.name AS name, toLower(labels(entry)[0]) AS kind, entry.method AS method, entry.cohort AS cohort,
       COUNT { (:Module {run: entry.name}) } AS modules, entry.created AS created,
       CASE WHEN $draw THEN [entry, [(entry)-[used:USED]->() | used]] END AS drawing
ORDER BY entry.revision
