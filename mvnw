#!/usr/bin/env bash
# Runs Maven on JDK 25, whichever Java is the machine's default.
set -euo pipefail
for jdk in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
  if grep -qs '^JAVA_VERSION="25' "$jdk/release"; then
    JAVA_HOME=$jdk exec mvn "$@"
  fi
done
echo "No JDK 25 was found. Install one, and set JAVA_HOME to it." >&2
exit 3
