# Makes the answers of SNFtool 2.3.1, iDINGO 1.0.4 and epoc 0.2.6 that the tests compare with.
# From the repository's root: Rscript tests/data/multiomics.R snf|dingo|epoc
cohort <- function(name, table) read.delim(Sys.glob(sprintf("../shared/data/cohorts/%s/%s.tsv*", name, table)), row.names = 1, check.names = FALSE)
keep <- function(table, name) write.table(format(table, digits = 9, trim = TRUE, justify = "none"), sprintf("tests/data/%s.tsv", name), sep = "\t", quote = FALSE, row.names = FALSE)
job <- commandArgs(TRUE)

if (job == "snf") {
  library(SNFtool)
  layers <- lapply(c("expression", "methylation_mvalues", "mirna"), function(name) t(cohort("tcga_lgg", name)))
  fused <- SNF(lapply(lapply(layers, standardNormalization), function(x) affinityMatrix(sqrt(dist2(x, x)), 20, 0.5)), 20, 20)
  keep(data.frame(sample = rownames(layers[[1]]), similarity_to_first = fused[, 1],
                  best = estimateNumberOfClustersGivenGraph(fused, 2:5)[[1]],
                  k2 = spectralClustering(fused, 2), k3 = spectralClustering(fused, 3), k4 = spectralClustering(fused, 4)), "snf_lgg")
}

if (job == "dingo") {
  library(iDINGO)
  clinical <- subset(cohort("tcga_lgg", "clinical"), !is.na(grade))[1:150, ]
  x <- t(cohort("tcga_lgg", "expression"))[rownames(clinical), ]
  x <- x[, order(-apply(x, 2, var))[1:25]]
  set.seed(1)
  fit <- dingo(x, as.numeric(clinical$grade == "G3"), B = 20, verbose = FALSE)
  r <- list(fit$R1, fit$R2)[order(fit$levels.x)]
  keep(data.frame(fit$genepair, r_g2 = r[[1]], r_g3 = r[[2]], score = fit$diff.score * -diff(fit$levels.x),
                  p_value = fit$p.val, rho = fit$rho), "dingo_lgg")
}

if (job == "epoc") {
  library(epoc)
  u <- t(cohort("tcga_kipan", "copy_number_kirc"))
  y <- t(cohort("tcga_kipan", "expression"))[rownames(u), ]
  genes <- intersect(colnames(y), colnames(u))
  genes <- genes[!duplicated(t(u[, genes]))]
  # The package centres along the wrong axis, so it is given centred data.
  y <- scale(y[, genes], scale = FALSE); u <- scale(u[, genes], scale = FALSE)
  fits <- list(copy_number = epocG(y, u, lambdas = 1.25^-5), expression = epocA(y, u, lambdas = exp(-1)))
  keep(do.call(rbind, lapply(names(fits), function(name) {
    b <- as.matrix(coef(fits[[name]], 1)); at <- which(b != 0, arr.ind = TRUE)
    data.frame(drivers = name, regulator = genes[at[, 1]], target = genes[at[, 2]], coefficient = b[at])
  })), "epoc_kirc")
  parts <- epoc.svd(fits$copy_number)
  keep(data.frame(gene = genes[parts$ii], input = parts$spload.in[, 1], output = parts$spload.out[, 1]), "epoc_kirc_loadings")
}
