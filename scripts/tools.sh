# shellcheck shell=bash
# Finds the programs that Countersign needs. Every command pays for this, so it starts few processes.
# The caller sets $checkout.

: "${checkout:?}"
TOOLS_PREFIX=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/countersign/tools
# shellcheck disable=SC2034 # for the scripts that source this one
SERVER_TOOLS=(bubblewrap socat postgresql util-linux)

# Whether the runner.conf of the home that these arguments name has runs in images. Those need
# none of the local runner's tools. The command line itself judges the file.
uses_images() {
  local data=${HOME:-/nonexistent}/.local/share home
  if [[ ${XDG_DATA_HOME:-} == /* ]]; then data=$XDG_DATA_HOME; fi
  home=${COUNTERSIGN_HOME:-$data/countersign}
  while (($#)); do
    case $1 in
      --home) home=${2:-} ;;
      --home=*) home=${1#*=} ;;
    esac
    shift
  done
  [[ -f $home/runner.conf ]] &&
    grep -Eaiqs '^[^#=]*runner\s*=\s*(container|kubernetes)' -- "$home/runner.conf"
}

say() {
  printf '%s\n' "$@" >&2
}

# Says the cause and the next step, and exits with "could not run".
give_up() {
  say "countersign: $1" "${@:2}"
  exit 3
}

# require TOOL...: returns once all are there, having set $jdk and $maven if they were asked for.
require() {
  find_missing "$@"
  if ((${#missing[@]})); then
    # shellcheck source=scripts/install.sh
    source "$checkout/scripts/install.sh"
    install_missing "$@"
  fi
}

# Sets the array $missing.
find_missing() {
  local tool
  if [[ -d $TOOLS_PREFIX/bin && :$PATH: != *":$TOOLS_PREFIX/bin:"* ]]; then
    export PATH=$PATH:$TOOLS_PREFIX/bin
  fi
  missing=()
  for tool; do
    have "$tool" || missing+=("$tool")
  done
}

have() {
  case $1 in
    jdk) find_jdk ;;
    maven) find_maven ;;
    postgresql) have_postgresql ;;
    bubblewrap) in_system bwrap ;;
    socat) in_system socat ;;
    util-linux) in_system setsid && in_system setpriv && in_system prlimit ;;
    node) on_path node && on_path npm ;;
    podman) in_system podman && in_system runc && in_system newuidmap ;;
    softhsm) on_path softhsm2-util && on_path pkcs11-tool ;;
    squid) [[ -x /usr/sbin/squid ]] ;;
    pip) [[ -x /usr/bin/pip3 ]] ;;
    gcc) on_path gcc && [[ $(gcc -print-file-name=libc.a) == /* ]] ;;
    chromium) on_path chromium-headless-shell || on_path chromium || on_path chromium-browser ;;
    sshd) on_path ssh-keygen && { on_path sshd || [[ -x /usr/sbin/sshd ]]; } ;;
    *) on_path "$1" ;;
  esac
}

on_path() {
  type -P "$1" >/dev/null
}

# The local runner takes its programs only from the folders that a sandbox sees.
in_system() {
  on_path "$1" && PATH=/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin on_path "$1"
}

find_jdk() {
  local java folder
  use_jdk "${JAVA_HOME:-}" && return
  if java=$(type -P java) && java=$(readlink -f -- "$java"); then
    use_jdk "${java%/bin/java}" && return
  fi
  for folder in /usr/lib/jvm/* /usr/lib64/jvm/* \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "$TOOLS_PREFIX/lib/jvm"; do
    use_jdk "$folder" && return
  done
  return 1
}

use_jdk() {
  [[ $1 == /* && -x $1/bin/javac && -r $1/release ]] &&
    [[ $(<"$1/release") == *JAVA_VERSION=\"25[.\"]* ]] &&
    jdk=$1
}

find_maven() {
  local candidate version
  for candidate in "$(type -P mvn)" "${MAVEN_HOME:-}/bin/mvn" \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}/candidates/maven/current/bin/mvn" "$TOOLS_PREFIX/bin/mvn"; do
    [[ -x $candidate ]] || continue
    # Away from the checkout, whose options for the JVM an older default Java would reject.
    version=$(cd / && JAVA_HOME=${jdk:-${JAVA_HOME:-}} "$candidate" --version 2>&1 </dev/null) || :
    if is_recent_maven "$version"; then
      # shellcheck disable=SC2034 # for the caller
      maven=$candidate
      return
    fi
    # With no Java to run on it cannot tell its version. It is asked again once there is one.
    [[ -z ${jdk:-} && $version != *"Apache Maven"* ]] && return
  done
  return 1
}

# 3.8.7 or newer.
is_recent_maven() {
  [[ $1 =~ Apache\ Maven\ ([0-9]+)\.([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000000 + BASH_REMATCH[2] * 1000 + BASH_REMATCH[3] >= 3008007))
}

# Looks where PostgresInstallation does, which then picks the version that fits the home.
have_postgresql() {
  local initdb
  [[ -n ${COUNTERSIGN_POSTGRES:-} ]] && return
  while IFS= read -r initdb; do
    if [[ -x $initdb && $("$initdb" --version 2>&1 </dev/null) =~ \(PostgreSQL\)\ ([0-9]+) ]]; then
      ((BASH_REMATCH[1] >= 14)) && return
    fi
  done < <(
    printf '%s\n' /usr/lib/postgresql/*/bin/initdb /usr/lib/postgresql[0-9]*/bin/initdb \
      /usr/pgsql-*/bin/initdb /opt/pgsql-*/bin/initdb
    type -aP initdb
  )
  return 1
}

# locked FOLDER COMMAND...: runs one such command at a time, apart from standard input and output.
locked() {
  local folder=$1
  shift
  (
    if on_path flock && ! flock --nonblock 9; then
      say "Waiting for another countersign command that is busy with $folder"
      # A file system without locks is no reason to stop.
      flock 9 || :
    fi
    "$@" 9<&-
  ) 9<"$folder" </dev/null >&2
}
