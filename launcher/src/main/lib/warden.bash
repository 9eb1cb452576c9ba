#!/bin/bash
# Watches over one job at a time, and outlives its daemon: when told to, or when stdin ends, it kills what is left of
# the job and removes the job's files. It obeys one NUL-terminated order at a time, and sends signals that Java cannot.
# If the job may be restarted elsewhere, it also kills the job when a frozen or hung daemon has stopped feeding it.
trap '' HUP INT QUIT ABRT TERM USR1 USR2 ALRM PIPE XCPU VTALRM PROF IO PWR {34..64}
declare -A groups
files=()
marker=
starved=

signal_groups() {
  local pid
  for pid in "${!groups[@]}"; do kill -s "$1" -- "-$pid"; done 2>/dev/null
}

kill_all() {
  signal_groups KILL
  # Strays that left their group still carry the marker. They may be forking, so look until none is found.
  for ((round = 0; round < 50; round++)); do
    strays=$(exec grep -lsxzF -e "$marker" /proc/[0-9]*/environ)
    [[ $strays ]] || break
    for stray in $strays; do kill -s KILL "${stray//[^0-9]/}"; done 2>/dev/null
    ((round == 0)) || sleep 0.02
  done
}

# "sweep groups" is for a job that the daemon knows to have no strays. If it has left no file either, nothing is forked.
sweep() {
  [[ $marker ]] || return 0
  if [[ $1 == groups ]]; then signal_groups KILL; else kill_all; fi
  groups=() marker='' starved=''
  for file in "${files[@]}"; do
    [[ ! -e $file && ! -L $file ]] || rm -rf -- "${files[@]}" || return
  done
  files=()
}

obey() {
  while IFS= read -r -d '' order; do
    argument=${order#* }
    case ${order%% *} in
      marker) marker=$argument ;;
      file) files+=("$argument") ;;
      started)
        groups[$argument]=1
        # A daemon that wakes up too late may go on starting ranks. Each waits for its command until now.
        [[ ! $starved ]] || kill -s KILL -- "$argument" "-$argument" 2>/dev/null
        ;;
      # The id of an empty group may be given to a stranger.
      ended) kill -0 -- "-$argument" 2>/dev/null || unset "groups[$argument]" ;;
      signal) signal_groups "$argument" ;;
      kill) kill -s KILL -- "-$argument" 2>/dev/null ;;
      expect) patience=$argument ;;
      feed) echo "fed $patience $marker" >&4 ;;
      starved) [[ $argument != "$marker" ]] || { starved=yes && kill_all && rm -rf -- "${files[@]}"; } ;;
      sweep) if sweep "$argument"; then printf s; else printf f; fi ;;
    esac
  done
  sweep all
}

# Reads "fed TICKS SECONDS MARKER" until its stdin ends. If so many ticks of that length pass with no such line, it adds an
# order of its own to those on descriptor 5. It reads no clock, so time in which it was suspended itself does not count.
count_ticks() {
  local part line='' left=0 timeout=() watched
  while :; do
    if IFS= read -r "${timeout[@]}" part; then
      if [[ $line$part =~ ^fed\ ([0-9]+)\ ([0-9.]+)\ (.+)$ ]]; then
        left=${BASH_REMATCH[1]} timeout=(-t "${BASH_REMATCH[2]}") watched=${BASH_REMATCH[3]}
      fi
      line=
    elif (($? <= 128)); then
      return
    elif [[ $part ]]; then
      # Lines come once a tick, so the end of a tick often falls inside one.
      line+=$part
    elif ((--left == 0)); then
      timeout=()
      printf 'starved %s\0' "$watched" >/proc/self/fd/5
    fi
  done
}

# Slurm kills a step by its tree of processes, so the one that does the work is orphaned. This one waits for its end,
# and keeps the time, since Slurm suspends it along with the daemon.
exec 3>&1 5<&0
(obey <&0 4>&1 >&3 &) | {
  # Ranks start with default signal handling where env can arrange it (coreutils 8.31 on).
  if [[ ${probe:-} ]]; then
    if env --default-signal >/dev/null; then printf y; else printf n; fi
  fi
  count_ticks
}
