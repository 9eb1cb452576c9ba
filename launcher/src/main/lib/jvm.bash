#!/bin/bash
# How jrun's own JVMs are chosen and started. bin/jrun sources this file, and the daemons' bootstrap script follows it.
#
# A class-data archive halves their start-up, but fits only one JVM and one copy of jrun. So the first run on a new
# pair makes one in the background, beside the jars if it can write there and otherwise in the user's cache.
# JRUN_CLASS_DATA=use keeps to archives that exist, and JRUN_CLASS_DATA=off ignores those too.

# jrun_find_java JAVA...: sets jrun_java and jrun_java_version for the first that is Java 17 or later. A bare name stands
# for all of that name in the PATH. If it fails, jrun_problem describes those that exist, and jrun_java is the first of them.
jrun_find_java() {
  local name java places place version first='' IFS=: -
  set -f
  jrun_problem=''
  for name; do
    # shellcheck disable=SC2206 # Split on purpose.
    if [[ $name == */* ]]; then places=("${name%/*}"); else places=($PATH); fi
    for place in "${places[@]}"; do
      java=${place:-.}/${name##*/}
      [[ -f $java && -x $java ]] || continue
      jrun_read_version "$java"
      if [[ $version == [0-9]* ]] && ((10#${version%%[!0-9]*} >= 17)); then
        jrun_java=$java jrun_java_version=$version
        return 0
      fi
      first=${first:-$java}
      [[ $version ]] && version="is version $version" || version="does not run"
      [[ $jrun_problem == *"$java $version"* ]] || jrun_problem+="${jrun_problem:+, }$java $version"
    done
  done
  # shellcheck disable=SC2034 # For the caller.
  jrun_java=$first
  return 1
}

# Sets the caller's variable "version", without starting a JVM if it can.
jrun_read_version() {
  local text='' release=${1%/bin/java}/release pattern='(JAVA_VERSION=|version )"([^"]+)"' home IFS=' ' -
  # A distribution's java is a link into one of these, and following it would cost a process.
  set +f
  for home in /usr/lib/jvm/*; do [[ ! $1 -ef $home/bin/java ]] || release=$home/release; done
  [[ ! -f $release || ! -r $release ]] || read -r -d '' text <"$release"
  [[ $text =~ $pattern ]] || text=$({ "$1" -fullversion || "$1" -version; } 2>&1 </dev/null)
  version=''
  [[ ! $text =~ $pattern ]] || version=${BASH_REMATCH[2]}
}

# Sets jrun_limits to this process's soft limits, by ulimit's letter and in its units. One that is unlimited is left out.
jrun_read_limits() {
  local line lines letter
  declare -gA jrun_limits=()
  mapfile -t lines </proc/self/limits
  for line in "${lines[@]}"; do
    case $line in
      'Max address space'*) letter=v ;;
      'Max data size'*) letter=d ;;
      'Max stack size'*) letter=s ;;
      'Max processes'*) letter=u ;;
      'Max open files'*) letter=n ;;
      *) continue ;;
    esac
    line=${line:26:20} line=${line%% *}
    [[ $line == [0-9]* ]] || continue
    [[ $letter == [un] ]] && jrun_limits[$letter]=$line || jrun_limits[$letter]=$((line / 1024))
  done
}

# jrun_jvm JAVA LIB: sets the array jrun_jvm to the command, up to the name of the main class. If it fails, jrun_problem
# says why.
jrun_jvm() {
  local java=$1 lib=$2 archives='' heap=2048 space class_data=${JRUN_CLASS_DATA:-} IFS=' ' -
  set -f
  jrun_read_limits
  space=${jrun_limits[v]:-}
  # Most of these JVMs are over before compiling would pay, and their stdout is not theirs to write to.
  jrun_jvm=("$java" -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=4 -XX:-UsePerfData -Xms24m
    -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-PrintWarnings "-XX:ErrorFile=/tmp/jrun-crash-%p.log")
  # Java 17's interpreter touches each of these pages at every call. Only x86 allows fewer than 20, and no fewer than this.
  # A Java that jrun_find_java has not chosen keeps its default, as the PMIx helper's should, for libpmix's sake.
  [[ ${jrun_java_version:-} != 17* || ${BASH_VERSINFO[5]} != x86_64-* ]] || jrun_jvm+=(-XX:StackShadowPages=10)
  if [[ $space ]]; then
    if ((space < 800000)); then
      jrun_problem="the limit on address space (ulimit -v) is $space KiB, and jrun needs 800000; raise it"
      return 1
    fi
    # A JVM would reserve 1 GiB for classes, and malloc 64 MiB for each thread. Making an archive has no such care.
    ((heap = space / 4096 < heap ? space / 4096 : heap))
    jrun_jvm+=(-XX:CompressedClassSpaceSize=32m -XX:ReservedCodeCacheSize=32m)
    export MALLOC_ARENA_MAX=1
    class_data=${class_data:-use}
  fi
  # Java 17 takes its ready-made modules from an archive only under G1, which is kept as small as it goes.
  jrun_jvm+=("-Xmx${heap}m" -XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:G1ConcRefinementThreads=0 -XX:GCTimeRatio=1 -Xmn16m)
  [[ $class_data == off ]] || jrun_find_archives "$java" "$lib" "$class_data"
  # An archive that is mapped where it was made needs no patching, and its pages are shared between JVMs.
  [[ ! $archives ]] || jrun_jvm+=("-XX:SharedArchiveFile=$archives/jrun.jsa" "-Djrun.archives=$archives"
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
  # A later Java may drop any of the options above, but a mistake in the user's own is to be reported.
  # shellcheck disable=SC2206 # Split on purpose.
  jrun_jvm+=(${JRUN_JAVA_OPTIONS:--XX:+IgnoreUnrecognizedVMOptions} -cp "$lib/jrun.jar")
}

# jrun_find_archives JAVA LIB use|'': sets the caller's variable "archives" to their directory, or starts making them.
jrun_find_archives() {
  local java=$1 lib=$2 key cache place
  # Sizes and times, not inodes, so that identical nodes share one archive in a shared home.
  key=$(LC_ALL=C PATH=/usr/bin:/bin:$PATH exec stat -L --printf '%s.%Y-' -- "$lib/jrun.jar" "$java" 2>/dev/null) || return 0
  cache=${HOME:-/nonexistent}/.cache/jrun
  [[ ${XDG_CACHE_HOME:-} != /* ]] || cache=$XDG_CACHE_HOME/jrun
  for place in "$lib" "$cache"; do
    place+=/class-data-${key%-}
    # An archive holds the path of the jars, and it is code: one that another user could have planted is not used.
    if [[ -r $place/jrun.jsa && $place/lib -ef $lib && ($place == "$lib"/* || -O $cache) ]]; then
      # The JVM checks only an archive's header, and crashes on damage further in. One that was written to is made anew.
      [[ -e $place/lock && ($place/jrun.jsa -nt $place/lock || $place/rank.jsa -nt $place/lock) ]] && continue
      archives=$place
      return
    fi
    [[ ! -e $place/failed ]] || return 0
  done
  [[ $3 != use ]] || return 0
  [[ ! -w $lib ]] || place=$lib/class-data-${key%-}
  (
    PATH=/usr/bin:/bin:$PATH
    exec env -i "PATH=$PATH" setsid -f nice -n 19 timeout 120 bash -p "$lib/class-data.bash" "$java" "$lib" "$place"
  ) </dev/null >/dev/null 2>&1
  return 0
}
