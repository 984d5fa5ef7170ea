#!/usr/bin/env bash
# Compiles the Spark runner, and writes the arguments that let `java` find it:
# build.sh CLASSPATH_FILE JVM_OPTIONS_FILE ARGUMENT_FILE
set -euo pipefail

here=$(dirname "$0")
classes=$(realpath "$(dirname "$3")")/spark-classes
mkdir -p "$classes"
path=$classes:$(<"$1")
javac -Xlint:all,-classfile,-path -Werror -proc:none -cp "$path" -d "$classes" \
  "$here/SparkRunner.java" "$here/../java/Job.java"
{
  cat "$2"
  echo "-Xmx4g -cp \"$path\""
} >"$3"
