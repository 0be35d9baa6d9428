// Which modules hold together in a second cohort, beside random gene sets of their size.
//
// $run: run  A `preservation` run.
MATCH (m:Module)-[p:PRESERVED_IN {run: $run}]->()
RETURN m.id AS module, p.size AS size, p.preserved AS preserved, p.z_summary AS z_summary,
       p.random_z_summary AS random_z_summary, p.median_rank AS median_rank, p.fdr AS fdr
ORDER BY z_summary DESC, module
