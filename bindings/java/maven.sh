#!/usr/bin/env bash
# How Meson runs Maven: maven.sh MVN BUILD_FOLDER package|test
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
mvn=$1 build=$2

maven() {
  # A run this short is over before the optimizing compiler has paid for itself.
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS-}" "$mvn" --batch-mode --quiet \
    --file "$here/pom.xml" -Dgbtkit.native="$build" -Dgbtkit.target="$build/maven" \
    -Denforcer.skipRules=requireFilesExist "$@"
}

case $3 in
  package)
    rm -f "$build"/maven/gbtkit-*.jar
    maven -DskipTests package dependency:build-classpath
    cp "$build"/maven/gbtkit-*.jar "$build/gbtkit.jar"
    echo "$build/gbtkit.jar:$build/maven/test-classes:$(<"$build/maven/classpath.txt")" \
      >"$build/classpath.txt"
    # Folders are listed too, so that a new file is noticed.
    {
      printf '%s' "bindings/java/gbtkit.jar:"
      find "$here/pom.xml" "$here"/src/*/java | sed 's/ /\\ /g; s/^/ /' | tr -d '\n'
    } >"$build/gbtkit.jar.d"
    ;;
  test)
    maven surefire:test 2>&1 | tee "$build/test.log"
    # -Xcheck:jni reports most faults and carries on. Arrow's library has one of its own.
    if grep -E 'WARNING.*(in native method|JNI)|Warning: Calling other JNI' "$build/test.log" |
      grep -v 'bad class descriptor "L'; then
      exit 1
    fi
    ;;
esac
