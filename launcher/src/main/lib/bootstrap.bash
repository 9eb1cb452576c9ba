#!/bin/bash
# Finds a Java and jrun's files on a node, and runs the daemon. The launcher writes jvm.bash and this script to the stdin
# of "bash -p -s", then a call of main, the daemon's bootstrap line, and only if they are asked for, a listing of jrun's
# files and their bytes. It reports on stderr in the form that jrun.protocol.Progress reads.
# shellcheck disable=SC2154 # The jrun_* variables are those of jvm.bash.

# What Slurm may send to a step, besides HUP, INT and TERM. jrun.daemon.DaemonSignals has the same list.
warnings=(ABRT USR1 USR2 ALRM URG XCPU VTALRM PROF WINCH IO PWR)

say() { printf '@jrun:%s %s\n' "$1" "${2//$'\n'/ }" >&2; }

# For a daemon that never ran.
finish() {
  say exit "$1"
  # srun stops feeding every task once one has left its stdin unread.
  [[ $carrier != srun ]] || timeout 60 cat >/dev/null
  exit "$1"
}

fail() {
  say failed "$1"
  finish 125
}

# find_java JAVA [FALLBACK]. One that is too old is run all the same if there is no other, and its failure explained.
find_java() {
  local tried=("${1/#\~\//$HOME/}")
  if [[ $2 ]]; then
    tried+=(${JAVA_HOME:+"$JAVA_HOME/bin/java"} java)
    jrun_find_java "${tried[@]}"
    java=$jrun_java
  else
    java=$(type -P -- "${tried[0]}")
  fi
  [[ $java == /* ]] || java=$PWD/$java
  [[ ! -f $java || ! -x $java ]] || return 0
  say no_java "${tried[*]}"
  finish 125
}

# The stamps of lib and its files, as jrun.os.Stamp writes them.
stamp_files() (
  # shellcheck disable=SC2086 # jrun's own names, which are plain.
  cd -- "$lib" && LC_ALL=C exec stat -L --printf '%u:%i:%s:%.9Z ' . $files
) 2>/dev/null

# Whether nobody else could change the files that have these stamps after they have been checked.
have_trusted_owners() {
  local stamp
  for stamp in $1; do
    [[ " 0 $UID ${stamps%%:*} " == *" ${stamp%%:*} "* ]] || return 1
  done
}

holds_listed_files() (
  cd -- "$1" || exit
  for entry in $listing; do
    [[ -f ${entry##*:} ]] || exit
  done
  for entry in $listing; do
    entry=${entry#*:}
    echo "${entry/:/  }"
  done | sha256sum --status -c
) 2>/dev/null

is_private() { [[ -d $1 && -O $1 && ! -L $1 ]] && chmod 700 -- "$1"; } 2>/dev/null

# Only writing shows a quota.
has_room() {
  local entry total=0 status
  for entry in $listing; do ((total += ${entry%%:*} + 65536)); done
  head -c "$total" /dev/zero >"$1/$partial"
  status=$?
  rm -f -- "$1/$partial"
  return "$status"
} 2>/dev/null

receive_files() {
  local entry sum
  say need_files
  for entry in $listing; do
    if ! head -c "${entry%%:*}" >"$lib/$partial" || ! sum=$(sha256sum <"$lib/$partial") ||
      [[ $entry != *":${sum%% *}:"* ]]; then
      rm -f -- "$lib/$partial"
      fail "cannot copy ${entry##*:} to $lib"
    fi
    # Another node may share this cache, and its daemon would take a new copy for a change.
    mv -n -- "$lib/$partial" "$lib/${entry##*:}" 2>/dev/null
    [[ ! -e $lib/$partial ]] || listing=$entry holds_listed_files "$lib" || mv -f -- "$lib/$partial" "$lib/${entry##*:}"
    rm -f -- "$lib/$partial"
  done
}

# Leaves lib as it is if the launcher's files are there, and otherwise sets it to a copy in one of the user's caches.
# jrun.daemon.files.Cache follows the same rules.
find_files() {
  local found key listing cache caches=("$HOME/.cache/jrun") partial=partial-$HOSTNAME-$$
  found=$(stamp_files)
  [[ $found != "$stamps" ]] || return 0

  say need_listing
  read -r key listing || exit 125
  ! { have_trusted_owners "$found" && holds_listed_files "$lib"; } || return 0

  [[ ${XDG_CACHE_HOME:-} != /* ]] || caches=("$XDG_CACHE_HOME/jrun")
  for cache in /var/tmp "${TMPDIR:-}" /tmp /dev/shm; do
    [[ $cache != /* ]] || caches+=("$cache/.jrun-cache-$UID")
  done
  for cache in "${caches[@]}"; do
    lib=$cache/$key
    ! { is_private "$cache" && holds_listed_files "$lib"; } || { touch -- "$lib" 2>/dev/null; return 0; }
  done
  for cache in "${caches[@]}"; do
    lib=$cache/$key
    if mkdir -p -- "$cache" 2>/dev/null && is_private "$cache" && has_room "$cache" && mkdir -p -- "$lib" 2>/dev/null; then
      receive_files
      return
    fi
  done
  fail "jrun's files have to be sent, and none of these is writable with room for them: ${caches[*]}"
}

# Passes stdin on. Its end means that the launcher is done, and a daemon that was frozen is woken to clean up.
keep() {
  # ssh and srun wait for whoever still holds stderr.
  exec 2>/dev/null
  [[ $carrier != srun ]] || trap '' HUP INT QUIT TERM
  cat
  kill -s CONT "$1"
}

# Sets status. Under srun this shell is the step's task, and tells the daemon on descriptor 5 of each signal it gets.
run_daemon() {
  local name daemon
  # The daemon keeps stderr, but bash is not to describe its death there. A redirected group would leave keep with
  # bash's saved copy of stderr, for which srun would wait.
  exec 4>&2 2>/dev/null
  [[ $carrier != srun ]] || exec 5<> <(:)
  (
    exec 2>&4 4>&-
    trap - INT QUIT
    self=$BASHPID
    LC_ALL=C.UTF-8 _JAVA_SR_SIGNUM=60 exec "${jrun_jvm[@]}" jrun.daemon.DaemonMain "$carrier" \
      3< <(printf %s "$bootstrap") < <(keep "$self")
  ) <&0 &
  daemon=$!
  if [[ $carrier == srun ]]; then
    trap '' QUIT
    # shellcheck disable=SC2064 # Each trap names its signal.
    for name in HUP INT TERM "${warnings[@]}"; do trap "printf %-8s $name >&5" "$name"; done
  fi
  while kill -0 "$daemon"; do wait "$daemon"; done
  wait "$daemon"
  status=$?
  exec 2>&4 4>&-
}

# confine NODE CPUS NICENESS: if this is that node of Slurm's, holds the daemon and its ranks to those.
confine() {
  [[ ${SLURMD_NODENAME:-} == "$1" ]] || return 0
  taskset -pc "$2" $$
  [[ $3 == 0 ]] || renice "$3" -p $$
} >/dev/null

# main DIRECTORY-OF-JARS NAMES STAMPS JRUN_CLASS_DATA HEAP-OPTION srun|login JAVA [FALLBACK]
main() {
  local lib=$1 files=$2 stamps=$3 class_data=$4 heap=$5 carrier=$6 java bootstrap status name
  trap '' "${warnings[@]}" {34..59} {61..64}
  trap : TERM
  say login "${SLURMD_NODENAME:-}"

  # srun hands on the launcher's environment, in which the user's values are saved already.
  for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS LANGUAGE LC_ALL _JAVA_SR_SIGNUM MALLOC_ARENA_MAX; do
    [[ -v JRUN_SAVED_$name ]] || export "JRUN_SAVED_$name=${!name+=}${!name:-}"
    unset "$name"
  done

  find_java "$7" "${8:-}"
  IFS= read -r bootstrap || exit 125
  find_files

  say java "$java"
  JRUN_CLASS_DATA=$class_data jrun_jvm "$java" "$lib" || fail "$jrun_problem"
  [[ ! $heap || ${JRUN_JAVA_OPTIONS:-} == *-Xmx* ]] || jrun_jvm+=("$heap")
  run_daemon

  # Status 1 is a JVM's own, when it cannot start or cannot read the classes.
  if ((status == 1)); then
    say java_version "$("$java" -version 2>&1 </dev/null)"
    finish 1
  fi
  say exit "$status"
  exit "$status"
}
