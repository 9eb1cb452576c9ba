#!/bin/bash
# Watches over one job at a time, and outlives its daemon: when told to, or when stdin ends, it kills what is left of
# the job and removes the job's files. It obeys one NUL-terminated order at a time, and sends signals that Java cannot.
trap '' HUP INT QUIT ABRT TERM USR1 USR2 ALRM PIPE XCPU VTALRM PROF IO PWR {34..64}
declare -A groups
files=()
marker=

signal_groups() {
  local pid
  for pid in "${!groups[@]}"; do kill -s "$1" -- "-$pid"; done 2>/dev/null
}

sweep() {
  [[ $marker ]] || return 0
  signal_groups KILL
  # Strays that left their group still carry the marker. They may be forking, so look until none is found.
  for ((round = 0; round < 50; round++)); do
    strays=$(exec grep -lsxzF -e "$marker" /proc/[0-9]*/environ)
    [[ $strays ]] || break
    for stray in $strays; do kill -s KILL "${stray//[^0-9]/}"; done 2>/dev/null
    ((round == 0)) || sleep 0.02
  done
  groups=() marker=
  rm -rf -- "${files[@]}" && files=()
}

obey() {
  while IFS= read -r -d '' order; do
    argument=${order#* }
    case ${order%% *} in
      marker) marker=$argument ;;
      file) files+=("$argument") ;;
      started) groups[$argument]=1 ;;
      # The id of an empty group may be given to a stranger.
      ended) kill -0 -- "-$argument" 2>/dev/null || unset "groups[$argument]" ;;
      signal) signal_groups "$argument" ;;
      kill) kill -s KILL -- "-$argument" 2>/dev/null ;;
      sweep) if sweep; then printf s; else printf f; fi ;;
    esac
  done
  sweep
}

# Slurm kills a step by its tree of processes, so the one that does the work is orphaned. This one waits for its end.
exec 3>&1
(obey <&0 4>&1 >&3 &) | {
  # Ranks start with default signal handling where env can arrange it (coreutils 8.31 on).
  if [[ ${probe:-} ]]; then
    if env --default-signal true; then printf y; else printf n; fi
  fi
  read -r _
}
