# Scores raw rows with model.json, as the dashboard projects them. Nothing is fitted.
#
#     Rscript score.R rows.csv [scored.csv]
#
# Needs jsonlite. From R: source("score.R"), then score(table, load_model()), with a data frame of raw rows.
# The exit status is 1 if no row could be scored.

NUMBER <- "^[+-]?(([1-9][0-9]{0,2}(,[0-9]{3})+|[0-9]+)(\\.[0-9]*)?|\\.[0-9]+)(e[+-]?[0-9]+)?$"
NUMBERED_LEVEL <- "^[+-]?[0-9]+(\\.[0-9]+|,[0-9]{1,2})?(e[+-][0-9]+)?$"
MOST_DIGITS <- 15  # a float cannot tell longer numbers apart
GENOTYPE <- "^(([a-z])\\2)+$"  # keeps its letter case, since AA, Aa and aa are three levels
FORMULA <- "^\\s*[=@\uff1d\uff20]|^\\s*[-+\uff0b\uff0d].*[(|]|^[\t\r]"  # text that a spreadsheet could run
RIDGE <- 1e-9  # keeps least squares solvable where a row's cells say nothing about a component
HEADER_LINES <- 30  # the header is looked for among this many lines at the top of the file
SAMPLED_CELLS <- 10000  # the decimal mark is judged from this many cells
FIRST_YEAR <- 1969  # a year of two digits falls in the century that starts here, as in POSIX
ROUNDING <- 1e-14  # a covariance under this share of the size of its terms is rounding error, and counts as 0

fail <- function(...) stop(..., call. = FALSE)

# Read the model's file, and refuse a version that this script does not know.
load_model <- function(path = "model.json") {
  model <- jsonlite::read_json(path, simplifyVector = TRUE, simplifyDataFrame = FALSE)
  if (model$version != 2) fail("This script reads version 2 of the model, not ", model$version, ".")
  model$variables <- as.character(model$variables)
  model
}

# Return text in lower case and without blanks, which is the form in which names are matched.
plain <- function(text) tolower(gsub("[[:space:]\u00a0\u3000]", "", replace(text, is.na(text), "")))

# Return an answer in one letter case and width, without blanks or a full stop, and with 1 for 1.0.
spelling <- function(text) {
  text <- chartr("\uff01-\uff5e", "!-~", text)
  text <- ifelse(grepl(GENOTYPE, tolower(text), perl = TRUE), text, plain(text))
  sub("^(-?[0-9]+)\\.0+$", "\\1", sub("([^.])[.\u3002]$", "\\1", text))
}

# Return what two spellings of a level share, such as "01" and "1.0".
level_keys <- function(cells) {
  text <- spelling(cells)
  is_number <- nchar(text) <= MOST_DIGITS & grepl(NUMBERED_LEVEL, text)
  replace(text, is_number, sprintf("%.*g", MOST_DIGITS, as.numeric(chartr(",", ".", text[is_number]))))
}

# Return each cell's place among the levels, or NA. Another spelling counts if it fits only one.
level_codes <- function(cells, levels) {
  keys <- level_keys(levels)
  keys[keys %in% keys[duplicated(keys)]] <- NA
  exact <- match(cells, levels)
  ifelse(is.na(exact), match(level_keys(cells), keys), exact)
}

# Return the place of each wanted text among those present, or NA. An exact match comes first.
places <- function(wanted, present) {
  exact <- match(wanted, present)
  ifelse(is.na(exact), match(plain(wanted), plain(present)), exact)
}

# Return the names of the columns that the rows must have: variables, and any categories, batch or dates.
needed_columns <- function(model) c(model$variables, unlist(lapply(model$steps, `[[`, "column")))

# Return the cells of the lines that are not empty, padded to one width.
split_cells <- function(lines, separator) {
  separator <- sub(" ", "", separator)
  counts <- na.omit(count.fields(textConnection(lines), separator, quote = "\"", comment.char = ""))
  width <- max(counts, 1)
  cells <- do.call(cbind, scan(text = lines, what = rep(list(""), width), sep = separator, quote = "\"",
                               na.strings = character(), fill = TRUE, quiet = TRUE))
  is_filled <- rowSums(trimws(cells) != "") > 0
  cells <- cells[is_filled, , drop = FALSE]
  counts <- counts[is_filled]
  # R writes no heading over the rows' names, so a header that is one cell short is moved to the right.
  top <- match(width, counts) - 1
  if (isTRUE(counts[top] == width - 1) && all(counts[-seq_len(top)] == width) && any(cells[, width] != ""))
    cells[top, ] <- c("", cells[top, -width])
  cells
}

# Return the cells under their header, and refuse them unless they are one table with a row for each sample.
# A repeated heading is the sign of a long table. Tables side by side may each have their own order of rows.
one_table <- function(cells, model) {
  is_parted <- model$file$side_by_side && any(diff(which(colSums(cells != "") > 0)) > 1)
  if (is_parted || any(c(needed_columns(model), model$file$label) %in% cells[1, duplicated(cells[1, ])]))
    fail("Save the rows as one table, with a row for each sample and one column of each name.")
  colnames(cells) <- cells[1, ]
  cells[-1, , drop = FALSE]
}

# Read a file of rows. Return `table`, the cells under the line that names the model's columns, and `decimal`,
# the decimal mark to expect, which is empty if it is unknown.
read_rows <- function(path, model) {
  file <- model$file
  bytes <- list(readBin(path, "raw", file.size(path)))
  text <- tryCatch(iconv(bytes, file$encoding, "UTF-8"), error = function(error) NA)
  if (is.na(text) || !validUTF8(text))
    fail("The file is no text in ", file$encoding, ". Save it as CSV, and set its encoding in model.json.")
  lines <- strsplit(sub("^\ufeff", "", text), "\r\n?|\n")[[1]]
  lacking <- needed <- needed_columns(model)
  # Try the fitted file's separator and orientation first, then the other usual ones.
  for (dialect in list(c(file$separator, file$decimal), c(",", "."), c(";", ""), c("\t", ""))) {
    cells <- split_cells(lines[grepl("[^[:space:]]", lines)], dialect[1])
    for (table in if (file$transposed) list(t(cells), cells) else list(cells, t(cells))) {
      if (isTRUE(ncol(table) == file$unnamed_columns)) table <- rbind(paste0("V", seq_len(ncol(table))), table)
      for (top in seq_len(min(nrow(table), HEADER_LINES))) {
        absent <- needed[is.na(places(needed, table[top, ]))]
        if (!length(absent))
          return(list(table = one_table(table[top:nrow(table), , drop = FALSE], model), decimal = dialect[2]))
        if (length(absent) < length(lacking)) lacking <- absent
      }
    }
  }
  fail("Read as ", file$encoding, ", the rows lack ", length(lacking), " of the model's columns: ",
       toString(head(lacking, 12)), ". If the file has them, it is in another encoding: set that in model.json.")
}

# Return the table's columns of these names, and fail if one is absent.
columns <- function(table, names) {
  at <- places(names, colnames(table))
  if (anyNA(at)) fail("The rows lack the column ", names[is.na(at)][1], ".")
  table[, at, drop = FALSE]
}

# Return each text as a number, or NA if it is not a plain one. A number may have marks between its thousands.
parsed <- function(text, decimal) {
  if (decimal == ",") text <- chartr(".,", ",.", text)
  as.numeric(ifelse(grepl(NUMBER, text), gsub(",", "", text), NA))
}

# Return the samples' names: those under the model's heading, or else those of a first column that the model
# does not use, or else the rows' numbers.
sample_labels <- function(table, model) {
  place <- places(model$file$label, colnames(table))
  is_used <- 1 %in% places(needed_columns(model), colnames(table))
  if (!length(place) || (is.na(place) && is_used)) seq_len(nrow(table)) else table[, max(place, 1, na.rm = TRUE)]
}

# Return `x`, the model's variables as numbers with NA for a missing value, and `notes`, with an entry for each
# row. A row gets a note if one of its cells is not a number, an answer or a mark of a missing value.
numbers <- function(table, model, decimal) {
  file <- model$file
  cells <- columns(table, model$variables)
  texts <- matrix(plain(cells), nrow(cells))
  some <- head(c(t(texts)), SAMPLED_CELLS)
  if (decimal == "") decimal <- if (any(grepl(",", some))) "," else "."
  # The mark that reads the most cells as numbers is used. The expected one wins a tie.
  marks <- c(decimal, ".", ",")
  decimal <- marks[which.max(vapply(marks, function(mark) sum(is.finite(parsed(some, mark))), 0))]
  x <- matrix(parsed(texts, decimal), nrow(cells))
  is_mark <- texts %in% plain(c("", file$missing, file$missing_numbers))
  is_odd <- !is.finite(x) & !is_mark
  x[is_mark | x %in% parsed(file$missing, decimal)] <- NA
  has_zeros <- model$variables[col(x)] %in% file$zeros$variables
  x[has_zeros & texts %in% plain(file$zeros$gaps)] <- 0
  is_tick <- has_zeros & texts %in% plain(file$zeros$ticks)
  x[is_tick] <- 1
  is_odd[is_tick] <- FALSE
  for (far in file$far_codes) x[x %in% far$code & model$variables[col(x)] %in% far$variables] <- NA
  answers <- if (length(file$scales)) spelling(c(cells))
  for (answer_scale in file$scales) {
    found <- match(answers, spelling(answer_scale$answers))
    listed <- !is.na(found) & model$variables[col(x)] %in% answer_scale$variables
    x[listed] <- as.numeric(answer_scale$scores)[found[listed]]
    is_odd[listed] <- FALSE
  }
  notes <- rep("", nrow(x))
  notes[row(x)[is_odd]] <- paste0(model$variables[col(x)[is_odd]], " is no plain number: ", cells[is_odd])
  list(x = x, notes = notes)
}

# Return text that sorts as the date does. `order` is that of year, month and day, such as "dmy", or NULL.
date_key <- function(text, order) {
  parts <- regmatches(text, gregexpr("[0-9]+", text))[[1]]
  year_first <- nchar(parts[1]) >= 4
  if (grepl("[A-Za-z]{2}|\uc624[\uc804\ud6c4]|\u5348", text) || !(year_first || (length(order) && length(parts) >= 3)))
    fail("Write the dates as 2024-01-31 or 2024-01-31 15:00, not as ", text, ".")
  parts <- as.numeric(parts)
  if (!year_first) parts[1:3] <- parts[match(c("y", "m", "d"), strsplit(order, "")[[1]])]
  if (parts[1] <= 99) parts[1] <- FIRST_YEAR + (parts[1] - FIRST_YEAR) %% 100
  paste(sprintf("%015.0f", parts), collapse = "")
}

row_means <- function(x) rowMeans(x, na.rm = TRUE)

# Return the Savitzky-Golay weights. Row i gives the result at place i of a window, from a parabola that is
# fitted to the whole window.
savgol_weights <- function(window, derivative) {
  at <- seq_len(window) - (window + 1) / 2
  powers <- cbind(1, at, at^2)
  slopes <- list(powers, cbind(0, 1, 2 * at), cbind(0, 0, rep(2, window)))[[derivative + 1]]
  slopes %*% qr.solve(powers, diag(window))
}

# Return the rows smoothed or differentiated. Gaps are bridged by straight lines for this, and stay gaps.
savgol <- function(x, window, derivative) {
  p <- ncol(x)
  gaps <- is.na(x)
  for (i in which(rowSums(gaps) %in% seq_len(p - 1))) {
    known <- which(!gaps[i, ])
    x[i, ] <- if (length(known) > 1) approx(known, x[i, known], seq_len(p), rule = 2)$y else x[i, known]
  }
  weights <- savgol_weights(window, derivative)
  # Subtracting the lowest value first keeps a flat row exactly flat.
  lowest <- apply(x, 1, min)
  out <- x <- x - lowest
  for (j in seq_len(p)) {
    before <- min(max(j - (window + 1) / 2, 0), p - window)
    out[, j] <- x[, before + seq_len(window), drop = FALSE] %*% weights[j - before, ]
  }
  if (derivative == 0) out <- out + lowest
  replace(out, gaps, NA)
}

# Apply a step that takes each row by itself. Where the step is undefined, the result is not finite.
transformed <- function(x, step) {
  shares <- function() replace(x, x < 0, NA) / rowSums(x, na.rm = TRUE)
  switch(step$step,
    log = log(x),
    log1p = log1p(x),
    logcpm = log2(shares() * 1e6 + 1),
    logdepth = log2(shares() * step$depth + 2),
    hellinger = sqrt(shares()),
    clr = {
      logs <- log(replace(x, x == 0, step$zero))
      logs - row_means(logs)
    },
    snv = {
      x <- x - apply(x, 1, min, na.rm = TRUE)  # so that equal values become exactly 0
      (x - row_means(x)) / apply(x, 1, sd, na.rm = TRUE)
    },
    msc = {
      # Each row is regressed on the reference, and the fitted offset and slope are removed.
      reference <- sweep(0 * x, 2, step$reference, "+")
      across <- reference - row_means(reference)
      up <- x - row_means(x)
      covariance <- row_means(across * up)
      covariance[abs(covariance) <= ROUNDING * row_means(abs(across * x) + abs(reference * up))] <- 0
      slope <- covariance / row_means(across^2)
      up / slope + row_means(reference)
    },
    savgol = savgol(x, step$window, step$derivative),
    fail("This script does not know the step ", step$step, ".")
  )
}

# Return each row's place among the levels of a step's category or batch, or NA.
step_codes <- function(step, table, file) {
  cells <- columns(table, step$column)[, 1]
  level_codes(replace(cells, plain(cells) %in% plain(c("", file$missing)), "(blank)"), step$levels)
}

# Return the state, which is `x` and `notes`, after one of the model's steps. A row that the step cannot take
# gets a note, and takes no further part.
prepared <- function(state, step, table, file) {
  x <- state$x
  notes <- state$notes
  refuse <- function(rows, why) notes[rows & notes == ""] <<- why
  codes <- function() {
    found <- step_codes(step, table, file)
    refuse(is.na(found), paste0("Its ", step$column, " is a level that the model lacks"))
    found
  }
  switch(step$step,
    keep = x <- x[, as.integer(step$positions), drop = FALSE],
    zeros_as_missing = x[x == 0] <- NA,
    require_all = refuse(rowSums(is.na(x)) > 0, "It has missing values"),
    require_any = refuse(rowSums(!is.na(x)) == 0, "It has no value"),
    levels = x <- cbind(x, diag(length(step$levels))[codes(), , drop = FALSE]),
    adjust = {
      at <- seq_len(ncol(step$offsets))
      x[, at] <- x[, at, drop = FALSE] - step$offsets[codes(), , drop = FALSE]
    },
    differences = {
      dates <- if (length(step$column)) columns(table, step$column)[, 1]
      if (length(dates)) refuse(!grepl("[0-9]", dates), "It has no date")
      rows <- which(notes == "")
      if (length(dates)) rows <- rows[order(vapply(dates[rows], date_key, "", step$order), method = "radix")]
      notes[head(rows, 1)] <- "It has no earlier row"
      x[rows[-1], ] <- x[rows[-1], ] - x[head(rows, -1), ]
    },
    {
      out <- suppressWarnings(transformed(x, step))
      refuse(rowSums(!is.na(x) & !is.finite(out)) > 0, paste("The step", step$step, "cannot take its values"))
      x <- out
    }
  )
  list(x = x, notes = notes)
}

# Return Z without the extra variance that the rough mean of a small batch gives its new rows.
at_common_variance <- function(z, table, model) {
  for (step in model$steps) {
    if (step$step != "adjust") next
    at <- seq_len(ncol(step$offsets))
    z[, at] <- z[, at, drop = FALSE] / sqrt(step$variances[step_codes(step, table, model$file)])
  }
  z
}

# Return the Q of a row's measured cells, on the scale of complete rows; 0 if they are too few.
q_with_gaps <- function(z, gaps, model) {
  axes <- model$axes[!gaps, , drop = FALSE]
  p <- model$dimensions
  k <- ncol(axes)
  scores <- solve(crossprod(axes) + RIDGE * diag(k), crossprod(axes, z[!gaps]))
  q <- sum((z[!gaps] - axes %*% scores)^2)
  m <- p - sum(model$residual_shares[gaps] > 0)  # the dimensions that were measured
  held <- sum(model$residual_shares[!gaps])  # their share of a complete row's residual
  if (m == p) return(q)
  if (m <= k || held == 0) return(0)
  q <- q / (held * (1 - k / m) / (1 - k / p))
  if (is.null(model$q_mean)) return(q)
  # The cube root of Q is close to normal, and varies more for fewer cells. So find the row's normal
  # deviate, and return the Q of a complete row with the same deviate.
  v <- 2 / (9 * model$q_degrees)
  own_v <- v + 2 / 9 * (1 / (m - k) - 1 / (p - k))
  deviate <- ((q / model$q_mean)^(1 / 3) - (1 - own_v)) / sqrt(own_v)
  model$q_mean * max(1 - v + deviate * sqrt(v), 0)^3
}

# Return each row's distance from the centre within the components (t2), and its distance off them (q).
t2_and_q <- function(z, gaps, model) {
  scores <- z %*% model$axes
  q <- rowSums((z - tcrossprod(scores, model$axes))^2)
  for (i in which(rowSums(gaps) > 0)) q[i] <- q_with_gaps(z[i, ], gaps[i, ], model)
  list(t2 = rowSums(sweep(scores, 2, model$deviations, "/")^2), q = q)
}

# Return the scores, T2 and Q of each row of the table, with its cluster if the model has clusters.
# A row that cannot be scored has only its name, and the reason under "Not scored".
score <- function(table, model, decimal = ".") {
  if (is.data.frame(table)) table <- do.call(cbind, lapply(table, as.character))
  state <- numbers(table, model, decimal)
  samples <- sample_labels(table, model)
  is_summary <- grepl(paste0("^(?:", model$file$summary_rows, ")$"), tolower(samples), perl = TRUE)
  state$notes[is_summary] <- "It is named like a summary"
  second <- model$file$second_header
  if (length(second$variables)) {
    is_header <- colSums(plain(t(columns(table, second$variables))) != plain(second$cells)) == 0
    state$notes[is_header] <- "It is part of the header"
  }
  for (step in model$steps) state <- prepared(state, step, table, model$file)
  z <- sweep(sweep(state$x, 2, model$origin), 2, model$weights, "*")
  z[state$notes != "", ] <- 0

  # A missing cell gets its expected value, given the rest of its row.
  filling <- matrix(as.numeric(unlist(model$filling)), ncol(z))
  is_gap <- is.na(z)
  for (i in which(rowSums(is_gap) > 0)) {
    gaps <- is_gap[i, ]
    part <- filling[gaps, , drop = FALSE]
    known <- crossprod(filling[!gaps, , drop = FALSE], z[i, !gaps])
    z[i, gaps] <- if (length(known)) part %*% solve(diag(length(known)) - crossprod(part), known) else 0
  }

  unrotated <- z %*% model$axes
  found <- t2_and_q(at_common_variance(z, table, model), is_gap, model)
  beyond <- found$t2 > min(model$t2_limit, Inf) | found$q > min(model$q_limit, Inf)
  scored <- data.frame(z %*% model$score_weights, found$t2, found$q, as.integer(beyond))
  headings <- c(model$components, "T2", "Q", "Beyond a limit")
  if (length(model$clusters)) {
    nearest <- apply(unrotated, 1, function(row) which.min(colSums((t(model$clusters$centres) - row)^2)))
    scored <- data.frame(model$clusters$names[nearest], scored)
    headings <- c("Cluster", headings)
  }
  scored[state$notes != "", ] <- NA
  setNames(data.frame(samples, scored, state$notes, row.names = NULL), c("Sample", headings, "Not scored"))
}

# Write the result as CSV in UTF-8. write.csv would lose letters that the computer's own language lacks.
write_rows <- function(scored, path) {
  written <- function(cells) {
    text <- as.character(cells)
    if (is.character(cells)) text <- paste0("\"", ifelse(grepl(FORMULA, text), "'", ""), gsub("\"", "\"\"", text), "\"")
    replace(text, is.na(cells), "")
  }
  header <- paste0("\ufeff", paste(written(names(scored)), collapse = ","))
  lines <- do.call(paste, c(lapply(unname(as.list(scored)), written), sep = ","))
  writeLines(enc2utf8(c(header, lines)), path, useBytes = TRUE)
}

if (sys.nframe() == 0) {
  files <- commandArgs(trailingOnly = TRUE)
  if (!length(files) %in% 1:2) fail("Run it as: Rscript score.R rows.csv [scored.csv]")
  script <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
  model_path <- file.path(dirname(script), "model.json")
  target <- c(files, "scored-r.csv")[2]
  for (needed in c(files[1], model_path, script)) {
    if (file.exists(target) && normalizePath(target) == normalizePath(needed, mustWork = FALSE))
      fail("The result would overwrite ", needed, ". Give it another name.")
  }
  model <- load_model(model_path)
  rows <- read_rows(files[1], model)
  if (!nrow(rows$table)) fail("The file has no row under its header.")
  scored <- score(rows$table, model, rows$decimal)
  write_rows(scored, target)
  beyond <- na.omit(scored[[ncol(scored) - 1]])
  if (!length(beyond))
    fail("No row could be scored from the file, read as ", model$file$encoding, ". ",
         target, " has each row's reason. The last is: ", scored[nrow(scored), ncol(scored)], ".")
  cat(sprintf("Scored %d of %d rows into %s; %d beyond a limit.\n", length(beyond), nrow(scored), target, sum(beyond)))
}
