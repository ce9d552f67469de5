# Rscript peer.R FUNCTION ANSWER DATA prints the seconds spent reading and computing, as JSON.
# The network is written to ANSWER after the clock has stopped.
suppressMessages({
  library(bnlearn)
  library(data.table)
})
setDTthreads(0)
arguments <- commandArgs(trailingOnly = TRUE)
path <- arguments[3]

# bnlearn refuses a factor with one level, so a constant column gets a second that never occurs.
read_cases <- function() {
  data <- fread(path, header = TRUE, colClasses = "factor", na.strings = "", data.table = FALSE)
  for (name in names(data))
    if (nlevels(data[[name]]) == 1) levels(data[[name]]) <- c(levels(data[[name]]), "never")
  data
}

# With its default, fit = "mle", structural.em can stop with "all weights are zero".
sem <- function(data, ...) structural.em(data, fit = "bayes", return.all = TRUE, ...)$fitted
# Some of PC's patterns, and some averages, have no extension of their own; any acyclic one will do.
directed <- function(pattern) {
  arrows <- empty.graph(nodes(pattern))
  arcs(arrows) <- directed.arcs(pattern)
  tryCatch(cextend(pattern), error = function(e) pdag2dag(pattern, node.ordering(arrows)))
}
learners <- list(
  hc = hc, tabu = tabu, sem = sem,
  sem_parents = function(data) sem(data, impute = "parents"),
  pc = function(data) directed(pc.stable(data, alpha = 0.01)),
  bootstrap = function(data) directed(averaged.network(boot.strength(data, R = 100, algorithm = "hc"), threshold = 0.5))
)

set.seed(1)
began <- Sys.time()
if (arguments[1] == "load") {
  data <- fread(path)
} else {
  data <- read_cases()
  net <- learners[[arguments[1]]](data)
}
seconds <- as.numeric(Sys.time() - began, units = "secs")

if (arguments[1] != "load")
  write.bif(arguments[2], if (inherits(net, "bn.fit")) net else bn.fit(net, data, method = "bayes"))
cat(sprintf('{"seconds": %.6f, "rows": %d}\n', seconds, nrow(data)))
