#!/usr/bin/env bash
# How Meson runs Maven: maven.sh MVN BUILD_FOLDER package|test [MAVEN_ARGUMENT...]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
mvn=$1 build=$2

maven() {
  # A run this short is over before the optimizing compiler has paid for itself.
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS-}" "$mvn" --batch-mode --quiet \
    --file "$here/pom.xml" -Dgbtkit.jar="${build%/*}/java/gbtkit.jar" \
    -Dgbtkit.target="$build/maven" "$@"
}

case $3 in
  package)
    maven -DskipTests -Djar.forceCreation package dependency:build-classpath
    cp "$build"/maven/gbtkit-spark-*.jar "$build/gbtkit-spark.jar"
    echo "$build/gbtkit-spark.jar:$(<"$build/maven/classpath.txt")" >"$build/classpath.txt"
    # Folders are listed too, so that a new file is noticed.
    {
      printf '%s' "bindings/spark/gbtkit-spark.jar:"
      find "$here/pom.xml" "$here/src" | sed 's/ /\\ /g; s/^/ /' | tr -d '\n'
    } >"$build/gbtkit-spark.jar.d"
    ;;
  test)
    maven -Dgbtkit.serve="$build/serve" "${@:4}" surefire:test
    ;;
esac
