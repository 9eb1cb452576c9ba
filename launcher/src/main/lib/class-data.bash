#!/bin/bash
# class-data.bash JAVA LIB PLACE: makes the class-data archives that jvm.bash looks for. It learns which of the JDK's and
# Netty's classes to put in from three small jobs over loopback, so the list can never be out of date.
set -Eeuo pipefail
export LC_ALL=C.UTF-8
java=$(realpath -s -- "$1") lib=$(realpath -- "$2") place=$(realpath -m -- "$3")

# Whoever started jrun may be waiting for the end of a pipe that has been inherited.
for descriptor in /proc/"$$"/fd/*; do
  descriptor=${descriptor##*/}
  ((descriptor < 3 || descriptor == 255)) || exec {descriptor}>&-
done

[[ ${place%/*} == "$lib" ]] || umask 077
mkdir -p -- "$place/work"
[[ ${place%/*} == "$lib" || -O ${place%/*} ]]
cd -- "$place/work"
exec 9>>../lock
flock -n 9
[[ ! -e ../jrun.jsa || ! ../lib -ef $lib || ../jrun.jsa -nt ../lock || ../rank.jsa -nt ../lock ]] || exit 0
trap 'touch ../failed' ERR
trap 'rm -rf "$place/work"' EXIT
rm -f ./*

record() {
  local options='-XX:DumpLoadedClassList=jrun-%p.list'
  _JAVA_SR_SIGNUM=60 JRUN_CLASS_DATA=off JRUN_JAVA_OPTIONS=$options TMPDIR=/dev/shm \
    "$java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "$options" -cp "$lib/jrun.jar" \
    jrun.launcher.Main "$@" 9>&-
}

# dump NAME JAVA-OPTION...: from the lists NAME-*.list, whose ids hold only within each list.
dump() {
  cut -d ' ' -f 1 "$1"-*.list | grep -v '^[@#]' >all
  # Repeats stay, since a class that makes one lambda in two places needs two copies.
  grep -h '^@' "$1"-*.list >>all
  "$java" -XX:-UsePerfData -Xshare:dump -XX:SharedClassListFile=all "-XX:SharedArchiveFile=$1.jsa" "${@:2}"
}

record -np 1 true
record -np 2 "$java" '-XX:DumpLoadedClassList=rank-%p.list' mpi.WarmUp
record --launcher fork -H a,b --radix 1 "$java" '-XX:DumpLoadedClassList=rank-%p.list' mpi.WarmUp
"$java" -XX:-UsePerfData '-XX:DumpLoadedClassList=jrun-%p.list' -cp "$lib/jrun.jar" jrun.daemon.pmix.helper.HelperWarmUp 9>&-
# These go in whether used or not: one that is missing makes a JVM open the jar, which costs as much as loading hundreds.
grep -aoE '(jrun|com/fasterxml|com/sun/jna|picocli)/[[:alnum:]_$/]+[.]class' "$lib/jrun.jar" | cut -d . -f 1 >jrun-all.list
dump jrun -XX:+UseG1GC -Xms24m -Xmx512m -cp "$lib/jrun.jar"
dump rank "-Xbootclasspath/a:$lib/jrun-api.jar:$lib/jrun-net.jar:$lib/jrun-mpi-engine.jar:$lib/jrun-mpi.jar"

ln -sfn -- "$lib" ../lib
# They are whole on the disk before they have their names, and the lock's time says when they last were.
sync libjnidispatch.so rank.jsa jrun.jsa
mv -f libjnidispatch.so rank.jsa jrun.jsa ..
touch ../lock

# Archives for jars that have since been replaced will never be used again.
for other in "${place%/*}"/class-data-*; do
  if [[ $other/lib -ef $lib && ${other%-*} != "${place%-*}" ]]; then rm -rf -- "$other"; fi
done
