# From arguments, which are named as the command's flags, to the members of the library's option
# structs. Most flags have their member's name, and so need no line here.

library_members <- function() {
  table <- .Call(C_list_members)
  data.frame(kind = table[, 2], choices = table[, 3], row.names = table[, 1])
}

# The numbers in a value that is written as the flag's text, or as a vector of its parts.
numbers_in <- function(value, pattern, example) {
  text <- paste(as.character(value), collapse = ":")
  parts <- regmatches(text, regexec(sprintf("^%s:%s$", pattern, pattern), text))[[1]][-1]
  expect(length(parts) > 0, example)
  numbers <- as.numeric(parts)
  unname(split(numbers, rep(1:2, each = length(numbers) / 2)))
}

years <- function(value) {
  if (is.numeric(value) && isTRUE(all(diff(value) == 1)) && length(value) > 0) {
    value <- range(value)
  }
  numbers_in(value, "([0-9]+)", "a first and a last year, such as c(1991, 2020)")
}

days_of_year <- function(value) {
  c(TRUE, numbers_in(value, "([0-9]+)-([0-9]+)", 'two days, such as c("06-01", "08-31")'))
}

dates <- function(value) {
  example <- 'two dates, such as c("2015-01-01", "2016-12-31")'
  c(TRUE, numbers_in(value, "([0-9]{3,})-([0-9]+)-([0-9]+)", example))
}

degrees <- function(count, example) {
  function(value) {
    expect(is.numeric(value) && length(value) == count, example)
    c(TRUE, as.list(value))
  }
}

counted <- function(most) {
  function(value) {
    expect(is.numeric(value) && length(value) %in% 1:most, sprintf("from 1 to %d numbers", most))
    list(value, length(value))
  }
}

variable_and_number <- function(separator) {
  function(value) {
    example <- sprintf('"VARIABLE" or "VARIABLE%sNUMBER"', separator)
    expect(is_text(value), example)
    parts <- strsplit(value, separator, fixed = TRUE)[[1]]
    number <- suppressWarnings(as.numeric(parts[-1]))
    expect(length(parts) %in% 1:2 && !anyNA(number), example)
    c(list(parts[1]), number)
  }
}

second_of <- function(...) function(value) list(choice(value, c(...)) == 2)

number_or <- function(word) {
  function(value) {
    if (identical(value, word)) {
      return(list(NULL, TRUE))
    }
    expect(is_number(value) && value >= 0, sprintf('a number from 0, or "%s"', word))
    list(value)
  }
}

from <- function(least) {
  function(value) {
    is_right <- is_number(value) && value >= least && value < 2^62
    expect(is_right, sprintf("a number from %d", least))
    list(value)
  }
}

one <- function(value) {
  expect(length(value) == 1, "one value")
  list(value)
}

# `convert` gives a list with a value for each of the first members. NULL leaves one as it is.
spelled <- function(owner, members, convert = one) {
  list(owner = owner, paths = paste(owner, members, sep = "."), convert = convert)
}

# The flags that differ from their members in name or in form.
spellings <- function() {
  list(
    var = spelled("input", "variable"),
    level = spelled("input", c("level", "all_levels"), number_or("all")),
    member = spelled("input", "member", from(0)),
    mask = spelled("input", c("mask_variable", "mask_value"), variable_and_number("=")),
    ice = spelled("input", c("ice_variable", "ice_limit"), variable_and_number(":")),
    region = spelled(
      "input", c("has_region", "west", "east", "south", "north"),
      degrees(4, "c(west, east, south, north)")
    ),
    point = spelled("input", c("has_point", "longitude", "latitude"), degrees(2, "c(lon, lat)")),
    missing = spelled("input", c("missing_values", "missing_value_count"), counted(8)),
    quality = spelled("input", "quality", function(value) one(as.character(value))),
    reader = spelled("input", "library_reader", second_of("direct", "library")),
    baseline = spelled(
      "climatology", c("has_baseline", "first_year", "last_year"),
      function(value) c(TRUE, years(value))
    ),
    days = spelled("climatology", c("has_days", "first_day", "last_day"), days_of_year),
    percentile = spelled("climatology", c("percentiles", "percentile_count"), counted(16)),
    min_samples = spelled("climatology", "min_samples", function(value) {
      if (identical(value, "auto")) list(0) else from(1)(value)
    }),
    season_ends = spelled("climatology", "keeps_season_ends", second_of("cut", "keep")),
    detrend = spelled("climatology", "detrends"),
    moving = spelled("climatology", "moving_years", from(1)),
    centred = spelled("climatology", "is_centred"),
    leave_out = spelled("climatology", "leaves_out"),
    period = spelled("detect", c("has_period", "first_day", "last_day"), dates),
    season = spelled("detect", c("has_season", "season_first", "season_last"), days_of_year),
    rank = spelled("detect", "ranks_events"),
    update = spelled("detect", "updates"),
    overlap = spelled("detect", c("overlap", "links_touching"), number_or("touch")),
    baseline = spelled("coral", c("first_year", "last_year"), years),
    mmm = spelled("coral", c("mmm", "mmm_file"), function(value) {
      if (is.character(value)) c(list(NULL), one(value)) else one(value)
    }),
    output = spelled("output", "path"),
    memory = spelled("run", "memory_bytes", from(1)),
    device_memory = spelled("run", "device_memory_bytes", from(1)),
    devices = spelled("run", c("devices", "device_count"), counted(64))
  )
}

# Those of the structs of `owners`, by name.
options_of <- function(owners) {
  members <- library_members()
  own <- spellings()
  hidden <- c(
    unlist(lapply(own, `[[`, "paths")),
    "climatology.is_like_heatwaver", "output.command", "run.dry_run"
  )
  is_simple <- members$kind %in% c("SWITCH", "WHOLE", "NUMBER", "TEXT")
  # An array's other members describe the data frame.
  is_simple[startsWith(rownames(members), "array.")] <- FALSE
  of_array <- paste0("array.", c("units", "quantity", "daily_mean", "fill_gaps"))
  paths <- c(setdiff(rownames(members)[is_simple], hidden), of_array)
  name <- sub(".*[.]", "", paths)
  plain <- Map(spelled, sub("[.].*", "", paths), name)
  names(plain) <- name
  all <- Filter(function(option) option$owner %in% owners, c(own, plain))
  all[!duplicated(names(all))]
}

choice <- function(value, choices) {
  expect(is_text(value) && value %in% choices, paste("one of", quoted(choices)))
  match(value, choices)
}

whole_numbers <- function(value) {
  is_right <- is.numeric(value) && isTRUE(all(value == round(value) & abs(value) < 2^31))
  expect(is_right, "a whole number")
  as.integer(value)
}

# In the type that src/options.c reads.
stored_as <- function(member, value) {
  if (nzchar(member$choices)) {
    pairs <- strsplit(member$choices, ",| = ")[[1]]
    return(as.integer(pairs[2 * choice(value, pairs[c(TRUE, FALSE)])]))
  }
  switch(member$kind,
    SWITCH = as_switch(value),
    WHOLE = ,
    VECTOR = whole_numbers(value),
    NUMBER = ,
    COUNT = {
      expect(is.numeric(value) && all(is.finite(value)), "a finite number")
      as.double(value)
    },
    TEXT = {
      expect(is_text(value), "text")
      path.expand(value)
    }
  )
}

# A list of values, named by the paths of their members.
settings_from <- function(given, owners, situation) {
  options <- options_of(owners)
  members <- library_members()
  settings <- list()
  for (name in names(given)) {
    if (!name %in% names(options)) {
      is_known <- name %in% option_names()
      refuse("`%s` %s", name, if (is_known) paste("does not apply", situation) else "is no option")
    }
    option <- options[[name]]
    about_option(name, {
      values <- option$convert(given[[name]])
      for (i in which(!vapply(values, is.null, TRUE))) {
        settings[[option$paths[i]]] <- stored_as(members[option$paths[i], ], values[[i]])
      }
    })
  }
  settings
}

option_names <- function() {
  owners <- unique(sub("[.].*", "", rownames(library_members())))
  c(names(options_of(owners)), "preset", "cold", "quiet", "date", "by")
}
