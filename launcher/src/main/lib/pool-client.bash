#!/bin/bash
# A jrun inside a pool. A JVM would take longer to start than a short job takes to run, so this only hands over the
# command line, passes signals on, and runs a cat for each stream that the job uses. The pool does the rest.
# bin/jrun sources the pool's own copy, so both ends are one release. docs/protocol.md has the FIFOs and the words.

declare -A jrun_fd jrun_relay

# jrun_submit JAVA ENVIRONMENT-ARRAY ARGUMENT...: exits with the job's status. It returns if the command is no job or
# the pool does not answer, and the JVM carries on from there.
jrun_submit() {
  local -x LC_ALL=C PATH=/usr/bin:/bin:$PATH
  local -n environment=$2
  local TMOUT='' line=$JRUN_POOL/$$.$RANDOM traits=() answer
  trap '' PIPE
  if jrun_make_fifos 2>/dev/null && jrun_knock; then
    [[ ! -t 1 ]] || traits+=(terminal)
    [[ ! /proc/$$/fd/1 -ef /proc/$$/fd/2 ]] || traits+=(merged)
    [[ ! /proc/$$/fd/0 -ef /dev/null ]] || traits+=(no-input)
    printf '%s\0' "$$" "$PWD" "$1" "${traits[*]}" $(($# - 2)) "${@:3}" "${#environment[@]}" "${environment[@]}" \
      >&"${jrun_fd[up]}"
    read -r -u "${jrun_fd[down]}" answer
    [[ $answer != stay ]] || jrun_stay
  fi
  jrun_close "${!jrun_fd[@]}"
  trap - PIPE
}

# Opening one end of a FIFO waits for the other, which a pool that has died never opens. Opening both never waits.
# shellcheck disable=SC2094 # Both ends, on purpose.
jrun_make_fifos() {
  local name both end
  mkfifo -- "$line".{up,down,life,0,0e,1,1e,2,2e} || return
  for name in up 0 0e 1e 2e; do
    exec {both}<>"$line.$name" || return
    jrun_fd[$name]=$both
  done
  for name in life 1 2; do
    exec {both}<>"$line.$name" {end}<"$line.$name" {both}<&- || return
    jrun_fd[$name]=$end
  done
  exec {both}<>"$line.down" {end}<"$line.down" || return
  jrun_fd+=([down]=$end [until_ready]=$both)
  exec {both}<>"$JRUN_POOL/door" {end}>"$JRUN_POOL/door" {both}<&- || return
  jrun_fd[door]=$end
}

# A pool that is full or suspended is waited for, as its slots would be. One that is gone makes the knock fail.
jrun_knock() {
  local knock=${line##*/} knocks=0
  while printf '%s\0' "$knock" 2>/dev/null 1>&"${jrun_fd[door]}"; do
    if read -r -t 0.5 -u "${jrun_fd[down]}"; then
      jrun_close until_ready door
      return
    fi
    [[ -p $line.down ]] || read -r -t 0 -u "${jrun_fd[down]}" || break
    ((++knocks != 20)) || echo "jrun: waiting 10s for the pool, which is suspended or has all the clients it takes" >&2
    knock=
  done
  rm -f -- "$line".*
  return 1
}

# Only wait is sure to be cut short by a signal, so this shell does nothing else, and another takes the orders.
# shellcheck disable=SC2064 # Each trap names its signal.
jrun_stay() {
  local orderly name interrupts=0 ticks=0
  for name in USR1 USR2 ALRM CONT; do trap "jrun_tell $name" "$name"; done
  for name in INT TERM HUP; do trap "jrun_tell $name; ((++interrupts))" "$name"; done
  trap 'jrun_tell STOP; kill -s STOP $$' TSTP
  jrun_obey <&0 &
  orderly=$!
  for name in "${!jrun_fd[@]}"; do [[ $name == up ]] || jrun_close "$name"; done
  while kill -0 "$orderly" 2>/dev/null; do
    if ((interrupts < 2)); then
      wait "$orderly"
    elif ((++ticks < 200)); then
      sleep 0.05
    else
      # After a second interrupt the pool gives up on its hosts sooner, so it must be stuck itself.
      disown "$orderly" && kill -s KILL "$orderly"
      jrun_fail "the pool does not answer"
    fi
  done
  wait "$orderly"
  exit
}

jrun_tell() { printf '%s\0' "$1" >&"${jrun_fd[up]}"; } 2>/dev/null

# Exits with the job's status.
jrun_obey() {
  local order argument
  trap '' INT TERM HUP USR1 USR2 ALRM TTIN
  jrun_close up
  while read -r -u "${jrun_fd[down]}" order argument; do
    case $order in
      relay) jrun_start_relay "$argument" ;;
      drop) { disown "${jrun_relay[$argument]}" && kill -s KILL "${jrun_relay[$argument]}"; } 2>/dev/null ;;
      exit) wait && exit "$argument" ;;
    esac
  done
  wait
  ! kill -0 $$ 2>/dev/null || jrun_fail "lost the pool, whose jrun has ended or was killed"
}

jrun_start_relay() {
  (
    if (($1 == 0)); then
      exec 3<&0 <&"${jrun_fd[life]}" >&"${jrun_fd[0]}"
    else
      exec >&"$1" <&"${jrun_fd[$1]}"
    fi
    exec 2>&"${jrun_fd[${1}e]}"
    jrun_close "${!jrun_fd[@]}"
    (($1 == 0)) || exec cat
    jrun_feed
  ) <&0 &
  jrun_relay[$1]=$!
  jrun_close "$1" "${1}e"
}

# Copies from descriptor 3 until stdin ends, as it does when the job is over or this jrun has been killed.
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
