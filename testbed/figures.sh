#!/bin/bash
# What the benchmarks make of their runs. A SERIES is one word: numbers with spaces between, one for each round.

# median SERIES
median() { xargs -n 1 <<<"$1" | sort -g | awk '{ sorted[NR] = $1 } END { print sorted[int((NR + 1) / 2)] }'; }

# ratio SERIES PEER-SERIES: the median of the rounds' ratios, and their range.
ratio() {
  local ratios
  ratios=$(paste <(xargs -n 1 <<<"$1") <(xargs -n 1 <<<"$2") | awk '{ printf "%.2f\n", $1 / $2 }' | sort -g)
  echo "$(median "$ratios") (${ratios%%$'\n'*}-${ratios##*$'\n'})"
}
