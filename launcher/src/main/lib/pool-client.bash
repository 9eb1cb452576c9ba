#!/bin/bash
# A jrun inside a pool. A JVM would take longer to start than a short job takes to run, so this only hands over the
# command line, passes signals on, and runs a cat for each stream that the job uses. The pool does the rest.
# bin/jrun sources the pool's own copy, so both ends are one release. docs/protocol.md has the FIFOs and the words.

declare -A jrun_fd jrun_relay
jrun_stem=$JRUN_POOL/$$.$RANDOM

# jrun_submit JAVA ENVIRONMENT-ARRAY ARGUMENT...: exits with the job's status. It returns if the command is no job or
# the pool does not answer, and the JVM carries on from there.
jrun_submit() {
  local -x LC_ALL=C PATH=/usr/bin:/bin:$PATH
  local -n environment=$2
  local traits=() limits answer
  trap '' PIPE
  trap 'rm -f -- "$jrun_stem".*' EXIT
  if jrun_make_fifos 2>/dev/null && jrun_connect; then
    trap - EXIT
    [[ ! -t 1 ]] || traits+=(terminal)
    [[ ! /proc/$$/fd/1 -ef /proc/$$/fd/2 ]] || traits+=(merged)
    [[ ! /proc/$$/fd/0 -ef /dev/null ]] || traits+=(no-input)
    read -r -d '' limits </proc/$$/limits
    {
      printf '%s\0' "$$" "$PWD" "$1" "${traits[*]}"
      umask
      printf '\0%s' "$limits" $(($# - 2)) "${@:3}" "${#environment[@]}" "${environment[@]}" ''
    } >&"${jrun_fd[up]}"
    read -r -u "${jrun_fd[down]}" answer
    [[ $answer != stay ]] || jrun_stay
  fi
  jrun_close "${!jrun_fd[@]}"
  rm -f -- "$jrun_stem".*
  trap - PIPE EXIT
}

# Opening one end of a FIFO waits for the other, which a pool that has died never opens. Opening both never waits.
# shellcheck disable=SC2094 # Both ends, on purpose.
jrun_make_fifos() {
  local name both end
  mkfifo -- "$jrun_stem".{up,down,life,ready,0,0e,1,1e,2,2e} || return
  for name in up life ready 0 0e 1e 2e; do
    exec {both}<>"$jrun_stem.$name" || return
    jrun_fd[$name]=$both
  done
  exec {end}<"$jrun_stem.life" || return
  jrun_fd[end_of_life]=$end
  for name in 1 2; do
    exec {both}<>"$jrun_stem.$name" {end}<"$jrun_stem.$name" {both}<&- || return
    jrun_fd[$name]=$end
  done
  exec {both}<>"$jrun_stem.down" {end}<"$jrun_stem.down" || return
  jrun_fd+=([down]=$end [until_ready]=$both)
  exec {both}<>"$JRUN_POOL/accept" {end}>"$JRUN_POOL/accept" {both}<&- || return
  jrun_fd[accept]=$end
}

# A pool that is full or suspended is waited for, as its slots would be. One that is gone makes the write fail.
jrun_connect() {
  local name=${jrun_stem##*/} tries=0
  while printf '%s\0' "$name" 2>/dev/null 1>&"${jrun_fd[accept]}"; do
    if read -r -t 0.5 -u "${jrun_fd[down]}"; then
      jrun_close until_ready accept
      return
    fi
    [[ -p $jrun_stem.down ]] || read -r -t 0 -u "${jrun_fd[down]}" || break
    ((++tries != 20)) || echo "jrun: waiting 10s for the pool, which is suspended or has all the clients it takes" >&2
    name=
  done
  return 1
}

# Only wait is sure to be cut short by a signal, so this shell does nothing else, and another takes the orders.
# shellcheck disable=SC2064 # Each trap names its signal.
jrun_stay() {
  local orderly name status interrupts=0 ticks=0
  trap '' QUIT
  jrun_obey <&0 &
  orderly=$!
  # Until the other shell ignores the signals that come to both, they must end this one too.
  read -r -t 10 -u "${jrun_fd[ready]}"
  for name in USR1 USR2 ALRM CONT; do trap "jrun_tell $name" "$name"; done
  for name in INT TERM HUP; do trap "jrun_tell $name; ((++interrupts))" "$name"; done
  trap 'jrun_tell STOP; kill -s STOP $$' TSTP
  for name in "${!jrun_fd[@]}"; do [[ $name == up || $name == down ]] || jrun_close "$name"; done
  while kill -0 "$orderly" 2>/dev/null; do
    if ((interrupts < 2)); then
      wait "$orderly"
    elif ((++ticks < 200)); then
      sleep 0.05
    else
      # After a second interrupt the pool gives up on its hosts sooner, so it must be stuck itself.
      kill -s VTALRM "$orderly"
      jrun_fail "the pool does not answer"
    fi
  done
  # The status does not come through wait, which loses it if a signal comes at the same moment.
  trap '' USR1 USR2 ALRM INT TERM HUP TSTP CONT
  read -r -t 1 -u "${jrun_fd[down]}" status || jrun_fail "lost the pool, whose jrun has ended or was killed"
  exit "$status"
}

jrun_tell() { printf '%s\0' "$1" >&"${jrun_fd[up]}"; } 2>/dev/null

jrun_obey() {
  local order descriptor
  trap '' INT TERM HUP USR1 USR2 ALRM TTIN
  trap 'jrun_drop 1 2; exit' VTALRM
  echo >&"${jrun_fd[ready]}"
  jrun_close up ready
  while read -r -u "${jrun_fd[down]}" order descriptor && [[ $order != exit ]]; do
    if [[ $order == relay ]]; then jrun_start_relay "$descriptor"; else jrun_drop "$descriptor"; fi
  done
  [[ $order == exit ]] || jrun_drop 1 2
  jrun_close life
  wait
}

# Ends the cats of these descriptors, whose readers may never take the rest.
jrun_drop() {
  local descriptor relay
  for descriptor; do
    relay=${jrun_relay[$descriptor]:-}
    [[ $relay ]] && disown "$relay" && kill -s KILL "$relay"
  done
} 2>/dev/null

jrun_start_relay() {
  (
    if (($1 == 0)); then
      ! jrun_is_nonblocking 0 || exec </dev/fd/0
      exec 3<&0 <&"${jrun_fd[end_of_life]}" >&"${jrun_fd[0]}"
    else
      exec >&"$1" <&"${jrun_fd[$1]}"
      ! jrun_is_nonblocking 1 || exec >>/dev/fd/1
    fi
    exec 2>&"${jrun_fd[${1}e]}"
    jrun_close "${!jrun_fd[@]}"
    (($1 == 0)) || exec cat
    jrun_feed
  ) <&0 &
  jrun_relay[$1]=$!
  jrun_close "$1" "${1}e"
}

# cat gives up on such a pipe or terminal, so it is opened anew.
jrun_is_nonblocking() {
  local flags
  exec 3<"/proc/self/fdinfo/$1"
  read -r -u 3 && read -r -u 3 _ flags
  exec 3<&-
  ((flags & 04000)) && [[ (-p /dev/fd/$1 || -t $1) && -O /dev/fd/$1 ]]
}

# Copies from descriptor 3 until stdin ends, as it does with jrun_obey.
jrun_feed() {
  [[ ! -t 3 ]] || exec 2>/dev/null
  cat <&3 &
  # A terminal refuses to be read from the background, for as long as that lasts.
  while [[ -t 3 ]] && { read -r -t 0.1 || (($? > 128)); }; do
    kill -0 $! && continue
    wait $! && break
    cat <&3 &
  done
  exec >/dev/null 2>&1
  read -r
  kill -s KILL %+
  wait
}

jrun_close() {
  local name end
  for name; do
    end=${jrun_fd[$name]}
    exec {end}<&-
    unset "jrun_fd[$name]"
  done
}
