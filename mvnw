#!/usr/bin/env bash
# Runs Maven on JDK 25, whichever Java is the machine's default.
set -euo pipefail

checkout=$(readlink -f -- "${BASH_SOURCE[0]}")
checkout=${checkout%/*}
# shellcheck source=scripts/tools.sh
source "$checkout/scripts/tools.sh"

# Java takes the encoding of file names from the locale.
export LC_ALL=C.UTF-8
require jdk maven
JAVA_HOME=$jdk exec "$maven" "$@"
