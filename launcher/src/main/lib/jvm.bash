#!/bin/bash
# How jrun's own JVMs are started. bin/jrun and the daemons' bootstrap script both source this file.
#
# A class-data archive halves their start-up, but fits only one JVM and one copy of jrun. So the first run on a new
# pair makes one in the background, beside the jars if it can write there and otherwise in the user's cache.
# JRUN_CLASS_DATA=use keeps to archives that exist, and JRUN_CLASS_DATA=off ignores those too.

# jrun_jvm JAVA LIB: sets the array jrun_jvm to the command, up to the name of the main class.
jrun_jvm() {
  local java=$1 lib=$2 archives='' options
  [[ ${JRUN_CLASS_DATA:-} == off ]] || jrun_find_archives "$java" "$lib"
  # Most of these JVMs are over before compiling would pay, and their stdout is not theirs to write to.
  jrun_jvm=("$java" -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=2 -XX:-UsePerfData -Xms24m -Xmx512m
    -Xlog:disable -XX:+DisplayVMOutputToStderr)
  # Java 17 takes its ready-made modules from an archive only under G1, which is kept as small as it goes.
  jrun_jvm+=(-XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:G1ConcRefinementThreads=0 -XX:GCTimeRatio=1 -Xmn16m)
  # An archive that is mapped where it was made needs no patching, and its pages are shared between JVMs.
  [[ ! $archives ]] || jrun_jvm+=("-XX:SharedArchiveFile=$archives/jrun.jsa" "-Djrun.archives=$archives"
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
  IFS=' ' read -r -a options <<<"${JRUN_JAVA_OPTIONS:-}"
  jrun_jvm+=("${options[@]}" -cp "$lib/jrun.jar")
}

# Sets the caller's variable "archives" to their directory, or starts making them.
jrun_find_archives() {
  local java=$1 lib=$2 key cache place
  # Sizes and times, not inodes, so that identical nodes share one archive in a shared home.
  key=$(PATH=/usr/bin:/bin:$PATH exec stat -L --printf '%s.%Y-' -- "$lib/jrun.jar" "$java" 2>/dev/null) || return 0
  cache=${HOME:-/nonexistent}/.cache/jrun
  [[ ${XDG_CACHE_HOME:-} != /* ]] || cache=$XDG_CACHE_HOME/jrun
  for place in "$lib" "$cache"; do
    place+=/class-data-${key%-}
    # An archive holds the path of the jars, and it is code: one that another user could have planted is not used.
    if [[ -r $place/jrun.jsa && $place/lib -ef $lib && ($place == "$lib"/* || -O $cache) ]]; then
      archives=$place
      return
    fi
    [[ ! -e $place/failed ]] || return 0
  done
  [[ ${JRUN_CLASS_DATA:-} != use ]] || return 0
  [[ ! -w $lib ]] || place=$lib/class-data-${key%-}
  (
    PATH=/usr/bin:/bin:$PATH
    exec env -i "PATH=$PATH" setsid -f nice -n 19 timeout 120 bash -p "$lib/class-data.bash" "$java" "$lib" "$place"
  ) </dev/null >/dev/null 2>&1
  return 0
}
