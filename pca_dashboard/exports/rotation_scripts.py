"""The part of the exported scripts that rotates. It replaces `axes` by the weights of the rotated scores."""

from pca_core.fit.rotation import Method

START = """
# Rotation by {method}, with Kaiser normalisation. Its criterion can have several optima, so the search
# starts from the best one that the dashboard found, in start.csv.
"""

PYTHON_START = """\
loadings = axes * np.sqrt(eigenvalues)
length = np.linalg.norm(loadings, axis=1, keepdims=True)
used = length[:, 0] > 1e-12 * length.max()
normalized = loadings[used] / length[used]
turn = np.linalg.lstsq(loadings, pd.read_csv("start.csv").iloc[:, 1:].to_numpy(float), rcond=None)[0]
"""
PYTHON_VARIMAX = """\
for _ in range(5000):
    rotated = normalized @ turn
    gradient = normalized.T @ (rotated * (rotated**2 - (rotated**2).mean(axis=0))) / len(normalized)
    u, _, vt = np.linalg.svd(turn + gradient)
    before, turn = turn, u @ vt
    if abs(turn - before).max() < 1e-10:
        break
"""
PYTHON_PROMAX = """\
varimax = loadings @ turn
relative = varimax / abs(varimax).max(axis=0)
fit = np.linalg.lstsq(varimax, relative * abs(relative) ** 3, rcond=None)[0]
turn = turn @ (fit * np.linalg.norm(np.linalg.inv(fit), axis=1))
"""
PYTHON_OBLIMIN = """\


def quartimin(directions):
    inverse = np.linalg.inv(directions)
    pattern = normalized @ inverse.T
    others = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
    gradient = -(pattern.T @ (pattern * others) @ inverse).T
    return (pattern**2 * others).sum() / 4, gradient - directions * (directions * gradient).sum(axis=0)


directions, step = np.linalg.inv(turn).T, 1
directions /= np.linalg.norm(directions, axis=0)
for _ in range(5000):
    value, gradient = quartimin(directions)
    if step * abs(gradient).max() < 1e-10:
        break
    trial = directions - step * gradient
    trial /= np.linalg.norm(trial, axis=0)
    directions, step = (trial, 2 * step) if quartimin(trial)[0] < value else (directions, step / 2)
turn = np.linalg.inv(directions).T
"""
PYTHON_END = """\
for_scores = np.linalg.inv(turn).T
axes = axes / np.sqrt(eigenvalues) @ for_scores  # so that the scores have variance 1
pd.DataFrame(loadings @ turn * signs, variables, names).to_csv("loadings-python.csv")
correlations = for_scores.T @ for_scores * np.outer(signs, signs)
pd.DataFrame(correlations, names, names).to_csv("correlations-python.csv")
"""

R_START = """\
loadings <- sweep(axes, 2, sqrt(eigenvalues), "*")
size <- sqrt(rowSums(loadings^2))
normalized <- (loadings / size)[size > 1e-12 * max(size), , drop = FALSE]
start <- read.csv("start.csv", encoding = "UTF-8", check.names = FALSE,
                  colClasses = c("character", rep("numeric", k)))
turn <- qr.solve(loadings, as.matrix(start[-1]), tol = 1e-15)
"""
R_VARIMAX = """\
for (i in 1:5000) {
  rotated <- normalized %*% turn
  gradient <- crossprod(normalized, rotated * sweep(rotated^2, 2, colMeans(rotated^2))) / nrow(normalized)
  parts <- svd(turn + gradient)
  before <- turn
  turn <- parts$u %*% t(parts$v)
  if (max(abs(turn - before)) < 1e-10) break
}
"""
R_PROMAX = """\
rotated <- loadings %*% turn
relative <- sweep(rotated, 2, apply(abs(rotated), 2, max), "/")
fit <- qr.solve(rotated, relative * abs(relative)^3, tol = 1e-15)
turn <- turn %*% sweep(fit, 2, sqrt(rowSums(solve(fit)^2)), "*")
"""
R_OBLIMIN = """\
quartimin <- function(directions) {
  inverse <- solve(directions)
  pattern <- normalized %*% t(inverse)
  others <- rowSums(pattern^2) - pattern^2
  gradient <- -t(crossprod(pattern, pattern * others) %*% inverse)
  list(value = sum(pattern^2 * others) / 4,
       gradient = gradient - sweep(directions, 2, colSums(directions * gradient), "*"))
}
directions <- t(solve(turn))
directions <- sweep(directions, 2, sqrt(colSums(directions^2)), "/")
step <- 1
for (i in 1:5000) {
  here <- quartimin(directions)
  if (step * max(abs(here$gradient)) < 1e-10) break
  trial <- directions - step * here$gradient
  trial <- sweep(trial, 2, sqrt(colSums(trial^2)), "/")
  better <- quartimin(trial)$value < here$value
  if (better) directions <- trial
  step <- if (better) 2 * step else step / 2
}
turn <- t(solve(directions))
"""
R_END = """\
for_scores <- t(solve(turn))
axes <- sweep(axes, 2, sqrt(eigenvalues), "/") %*% for_scores  # so that the scores have variance 1
loadings <- sweep(loadings %*% turn, 2, signs, "*")
correlations <- crossprod(for_scores) * outer(signs, signs)
colnames(loadings) <- colnames(correlations) <- rownames(correlations) <- component_names
write_table(loadings, "loadings-r.csv")
write_table(correlations, "correlations-r.csv")
"""


def python(method: Method) -> str:
    steps = {"varimax": PYTHON_VARIMAX, "promax": PYTHON_VARIMAX + PYTHON_PROMAX, "oblimin": PYTHON_OBLIMIN}
    return START.format(method=method) + PYTHON_START + steps[method] + PYTHON_END


def r(method: Method) -> str:
    steps = {"varimax": R_VARIMAX, "promax": R_VARIMAX + R_PROMAX, "oblimin": R_OBLIMIN}
    return START.format(method=method) + R_START + steps[method] + R_END
