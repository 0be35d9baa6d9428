// The known cancer genes that interact with a run's hubs.
//
// `gene_a` is the hub and `gene_b` the cancer gene. It needs a list of cancer genes and interactions to be loaded.
// $run: run  A run that marks hubs, such as one of wgcna or hubs.
// $source: sources = []  These sources of interactions. Default: all.
// $min_score: number = null  Ignore interactions that score lower. Those without a score count.
WITH COLLECT { MATCH (:GeneSet {cancer_genes: true})<-[:MEMBER_OF]-(gene) RETURN DISTINCT gene } AS cancer
MATCH (hub)-[h:IN_MODULE|HUB_OF]->(module) WHERE h.run = $run AND (h:HUB_OF OR h.hub)
WITH DISTINCT cancer, hub, module
MATCH (hub)-[r:INTERACTS_WITH]-(gene) WHERE gene IN cancer AND gene <> hub
WITH hub, module, gene, r, hub IN cancer AS hub_is_cancer_gene
WHERE ($source = [] OR r.source IN $source) AND coalesce(r.score >= $min_score, true)
RETURN hub.symbol AS gene_a, gene.symbol AS gene_b, module.id AS module, hub_is_cancer_gene, type(r) AS type,
       r.source AS origin, r.score AS score, CASE WHEN $draw THEN [hub, r, gene] END AS drawing
ORDER BY module, gene_a, gene_b, origin
