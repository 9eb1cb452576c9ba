# What run-tests and soak share: bringing the testbed's own classes up to date without Maven, and running them.
# shellcheck shell=bash

testbed=$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")
target=$testbed/target
jdk=${JAVA_HOME:+$JAVA_HOME/bin/}

compile_testbed() {
  if [[ ! -f $target/test-classpath ]]; then
    echo "build first: mvn -Dquick -DskipTests package" >&2
    exit 2
  fi
  classpath=$target/test-classes:$target/programs.jar:$(<"$target/test-classpath")
  if compile main classes; then
    "${jdk}jar" --create --file "$target/programs.jar" --main-class jrun.testbed.programs.Main -C "$target/classes" .
  fi
  compile test test-classes || true
}

# compile SOURCES CLASSES: returns false if nothing has changed since the last time.
compile() {
  local sources=$testbed/src/$1/java stamp=$target/$2.compiled files
  [[ ! -f $stamp || $(find "$sources" -newer "$stamp" -print -quit) ]] || return 1
  mapfile -d '' files < <(find "$sources" -name '*.java' -print0)
  "${jdk}javac" -J-XX:TieredStopAtLevel=1 --release 17 -encoding UTF-8 -proc:none -cp "$classpath" -d "$target/$2" \
    "${files[@]}" || exit
  touch "$stamp"
}

run_java() {
  exec "${jdk}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dslf4j.internal.verbosity=ERROR -cp "$classpath" "$@"
}
