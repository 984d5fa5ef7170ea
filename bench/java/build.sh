#!/usr/bin/env bash
# Compiles the Java runners, and writes the arguments that let `java` find them:
# build.sh MVN CLASSPATH_FILE ARGUMENT_FILE
set -euo pipefail

here=$(dirname "$0")
classes=$(realpath "$(dirname "$3")")/java-classes
mkdir -p "$classes"
"$1" --batch-mode --quiet --file "$here/pom.xml" dependency:build-classpath \
  -Dmdep.outputFile="$classes/peers.txt"
path=$classes:$(<"$2"):$(<"$classes/peers.txt")
javac -Xlint:all,-classfile,-path -Werror -proc:none -cp "$path" -d "$classes" "$here"/*.java
cat >"$3" <<END
--enable-native-access=ALL-UNNAMED
--add-opens=java.base/java.nio=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
-cp "$path"
END
