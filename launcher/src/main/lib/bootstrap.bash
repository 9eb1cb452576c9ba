#!/bin/bash
# Finds a Java and jrun's files on a node, and runs the daemon. The launcher writes this script to the stdin of
# "bash -p -s", then a call of main, the daemon's bootstrap line, and only if they are asked for, a listing of jrun's
# files and their bytes. It reports on stderr in the form that jrun.daemon.boot.Progress reads.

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

find_java() {
  for java in "$@"; do
    java=${java/#\~\//$HOME/}
    [[ $java == */* ]] || java=$(type -P -- "$java")
    [[ $java == /* ]] || java=$PWD/$java
    [[ ! -f $java || ! -x $java ]] || return 0
  done
  say no_java "$*"
  finish 125
}

# Sets lib to a copy of jrun's files in the user's cache. jrun.daemon.files.Cache follows the same rules.
fetch_files() {
  local cache key sums names entry size sum name
  cache=$HOME/.cache
  [[ ${XDG_CACHE_HOME:-} != /* ]] || cache=$XDG_CACHE_HOME
  for cache in "$cache/jrun" "/var/tmp/.jrun-cache-$UID" ''; do
    [[ $cache ]] || fail "jrun is not at $lib, and there is no cache directory to copy it to"
    mkdir -p -- "$cache" 2>/dev/null && [[ -O $cache && ! -L $cache ]] && chmod 700 -- "$cache" 2>/dev/null && break
  done
  say need_listing
  read -r key names || exit 125
  lib=$cache/$key
  for entry in $names; do
    IFS=: read -r size sum name <<<"$entry"
    sums+="$sum  $name"$'\n'
  done
  { mkdir -p -- "$lib" && touch -- "$lib" && cd -- "$lib"; } || fail "cannot write to $lib"
  if ! sha256sum --status -c <<<"${sums%$'\n'}" 2>/dev/null; then
    say need_files
    for entry in $names; do
      IFS=: read -r size sum name <<<"$entry"
      if ! { head -c "$size" >"partial-$HOSTNAME-$$" && sha256sum --status -c <<<"$sum  partial-$HOSTNAME-$$"; }; then
        rm -f "partial-$HOSTNAME-$$"
        fail "cannot copy $name to $lib"
      fi
      mv -f "partial-$HOSTNAME-$$" "$name"
    done
  fi
}

# Passes stdin on. Its end means that the launcher is done, and a daemon that was frozen is woken to clean up.
keep() {
  # ssh and srun wait for whoever still holds stderr.
  exec 2>/dev/null
  cat
  kill -s CONT "$1"
}

# main RELEASE DIRECTORY-OF-JARS JRUN_CLASS_DATA srun|login JAVA [FALLBACK]
main() {
  local release=$1 lib=$2 class_data=$3 carrier=$4 java bootstrap status name
  trap '' USR1 USR2 ALRM
  trap : TERM
  say login "${SLURMD_NODENAME:-}"
  if [[ ${6:-} ]]; then find_java "$5" ${JAVA_HOME:+"$JAVA_HOME/bin/java"} java; else find_java "$5"; fi
  IFS= read -r bootstrap || exit 125
  [[ -r $lib/jrun.jar && -r $lib/jvm.bash ]] || fetch_files

  for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS LANGUAGE LC_ALL _JAVA_SR_SIGNUM; do
    export "JRUN_SAVED_$name=${!name+=}${!name:-}"
    unset "$name"
  done
  say java "$java"
  # shellcheck source=launcher/src/main/lib/jvm.bash
  source "$lib/jvm.bash"
  JRUN_CLASS_DATA=$class_data jrun_jvm "$java" "$lib"
  # The daemon keeps stderr, but bash is not to describe its death there. A redirected group would leave keep with
  # bash's saved copy of stderr, for which srun would wait.
  exec 4>&2 2>/dev/null
  (
    exec 2>&4 4>&-
    self=$BASHPID
    LC_ALL=C.UTF-8 _JAVA_SR_SIGNUM=60 exec "${jrun_jvm[@]}" jrun.daemon.DaemonMain "$release" \
      3< <(printf %s "$bootstrap") < <(keep "$self")
  )
  status=$?
  exec 2>&4 4>&-
  # Status 1 is a JVM's own, when it cannot start or cannot read the classes.
  if ((status == 1)); then
    say java_version "$("$java" -version 2>&1 </dev/null)"
    finish 1
  fi
  say exit "$status"
  exit "$status"
}
