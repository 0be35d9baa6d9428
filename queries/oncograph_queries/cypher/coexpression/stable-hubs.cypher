// The hubs that stay at the top of their module when the samples are redrawn.
//
// $run: run  A `hubs` run.
// $measure: connectivity|kme|betweenness = "connectivity"  The measure by which they must stay there.
// $min_stability: number = 0.8  The least share of the bootstrap samples.
MATCH (g:Gene)-[h:HUB_OF {run: $run}]->(m)
WITH g, h, m, h[$measure + '_stability'] AS stability
WHERE stability >= $min_stability
RETURN g.symbol AS gene, coalesce(m.id, m.name) AS module, stability, h.connectivity AS connectivity, h.kme AS kme,
       h.betweenness AS betweenness
ORDER BY stability DESC, connectivity DESC, gene
