# shellcheck shell=bash
# Installs missing programs where it may, or prints the command that does. Part of tools.sh.

: "${missing[@]?}"

# package SOURCE TOOL: prints the packages that provide the tool; nothing if the source has none.
package() {
  case $1:$2 in
    apt-get:jdk) echo openjdk-25-jdk-headless ;;
    dnf:jdk) echo java-25-openjdk-devel ;;
    pacman:jdk) echo jdk25-openjdk ;;
    conda:jdk) echo openjdk=25 ;;
    conda:maven) echo maven openjdk=25 ;;
    dnf:postgresql) echo postgresql-server ;;
    # Pinned, because only the same major version can open a home's data.
    conda:postgresql) echo postgresql=18 ;;
    conda:node) echo nodejs ;;
    *:node) echo nodejs npm ;;
    dnf:shellcheck) echo ShellCheck ;;
    apt-get:sshd | dnf:sshd) echo openssh-server ;;
    *:sshd) echo openssh ;;
    apt-get:softhsm) echo softhsm2 opensc ;;
    dnf:softhsm | pacman:softhsm) echo softhsm opensc ;;
    apt-get:pip | dnf:pip) echo python3-pip ;;
    pacman:pip) echo python-pip ;;
    # Debian 12 and later have it, and the browser tests take less time in it.
    apt-get:chromium)
      if apt-cache show chromium-headless-shell &>/dev/null; then
        echo chromium-headless-shell
      else
        echo chromium
      fi
      ;;
    apt-get:gcc) echo gcc libc6-dev ;;
    dnf:gcc) echo gcc glibc-static ;;
    apt-get:podman) echo podman runc uidmap ;;
    conda:podman) ;;
    *:podman) echo podman runc ;;
    # Only the client: a distribution's package would start a daemon.
    conda:docker) echo docker-cli ;;
    *:docker) ;;
    conda:gcc | conda:mmdebstrap) ;;
    conda:gitea) echo gitea=1.25.5 ;;
    conda:helm) echo kubernetes-helm=4.2.0 ;;
    conda:chromium | conda:softhsm | conda:squid | conda:pip | conda:git-secrets | conda:faketime) ;;
    # See in_system.
    conda:bubblewrap | conda:socat | conda:util-linux) ;;
    *) echo "$2" ;;
  esac
}

title() {
  case $1 in
    jdk) echo "JDK 25" ;;
    maven) echo "Maven 3.8.7 or newer" ;;
    postgresql) echo "PostgreSQL 14 or newer" ;;
    helm) echo Helm ;;
    gitea) echo Gitea ;;
    *) echo "$1" ;;
  esac
}

system_manager() {
  local manager
  for manager in apt-get dnf pacman; do
    if on_path "$manager"; then
      echo "$manager"
      return
    fi
  done
}

# Whether the distribution has the tool in a version that will do. In doubt, it has.
system_offers() {
  local manager=$1 tool=$2 name least version
  # Debian has no Helm or Gitea, and other distributions have other versions than the tested one.
  [[ -n $manager && $tool != helm && $tool != gitea ]] || return 1
  [[ $manager == apt-get ]] && on_path apt-cache && on_path dpkg || return 0
  case $tool in
    jdk) least=25 ;;
    maven) least=3.8.7 ;;
    postgresql) least=14 ;;
    *) return 0 ;;
  esac
  name=$(package apt-get "$tool")
  version=$(apt-cache policy "$name" 2>/dev/null) || :
  if [[ $version =~ Candidate:\ ([0-9][^[:space:]]*) ]]; then
    dpkg --compare-versions "${BASH_REMATCH[1]}" ge "$least"
  else
    [[ $tool != jdk ]]
  fi
}

# packages SOURCE TOOL...: sets the array $names, without repeats.
packages() {
  local source=$1 tool name
  names=()
  for tool in "${@:2}"; do
    for name in $(package "$source" "$tool"); do
      [[ " ${names[*]} " == *" $name "* ]] || names+=("$name")
    done
  done
}

install_from_system() {
  local manager=$1 tool offered=()
  if [[ $manager == apt-get ]]; then
    apt-get -qq update || :
  fi
  for tool in "${missing[@]}"; do
    if system_offers "$manager" "$tool"; then offered+=("$tool"); fi
  done
  packages "$manager" "${offered[@]}"
  ((${#names[@]})) || return 0
  say "Installing with $manager: ${names[*]}"
  if [[ $manager == apt-get ]]; then
    install_with_apt "${names[@]}"
  else
    dnf --assumeyes --quiet --setopt=strict=0 --setopt=install_weak_deps=False install "${names[@]}"
  fi
}

# Debian's packages would make a system-wide PostgreSQL cluster, and start an SSH server and Squid.
install_with_apt() (
  local no_cluster=/etc/postgresql-common/createcluster.d/countersign.conf
  local no_start=/usr/sbin/policy-rc.d temporary=()
  trap 'rm -f "${temporary[@]}"' EXIT
  if [[ " $* " == *" postgresql "* ]]; then
    mkdir -p "${no_cluster%/*}"
    temporary+=("$no_cluster")
    echo 'create_main_cluster = false' >"$no_cluster"
  fi
  if [[ " $* " == *" openssh-server "* && ! -e /usr/sbin/sshd ]]; then
    say "The SSH server stays off while /etc/ssh/sshd_not_to_be_run exists."
    mkdir -p /etc/ssh
    : >/etc/ssh/sshd_not_to_be_run
  fi
  if [[ " $* " == *" squid "* && ! -e /usr/sbin/squid ]]; then
    if [[ ! -e $no_start ]]; then
      temporary+=("$no_start")
      printf '#!/bin/sh\nexit 101\n' >"$no_start"
      chmod +x "$no_start"
    fi
    if [[ -d /run/systemd/system ]]; then
      say "Squid stays off until you run: systemctl unmask squid"
      systemctl --quiet mask squid.service
    fi
  fi
  DEBIAN_FRONTEND=noninteractive apt-get -qq --yes --no-install-recommends \
    -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 install "$@"
)

# Sets the array $conda_command for these tools; it is empty if conda-forge has none of them.
plan_conda() {
  local verb=create
  conda_command=()
  packages conda "$@"
  ((${#names[@]})) || return 0
  if [[ -d $TOOLS_PREFIX/conda-meta ]]; then verb=install; fi
  conda_command=(micromamba "$verb" --yes --prefix "$TOOLS_PREFIX" --override-channels
    --channel conda-forge "${names[@]}")
}

install_from_conda() {
  # Another command may have done it while this one waited for the lock.
  find_missing "$@"
  plan_conda "${missing[@]}"
  ((${#names[@]})) || return 0
  say "Installing from conda-forge into $TOOLS_PREFIX: ${names[*]}"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-${TOOLS_PREFIX%/*}/mamba} "${conda_command[@]}" --quiet
}

# Prints one line for a shell: the distribution's packages, then conda-forge for what they lack.
install_command() {
  local manager=$1 tool sudo='sudo ' line='' offered=() others=()
  ((EUID)) || sudo=
  for tool in "${missing[@]}"; do
    if system_offers "$manager" "$tool"; then offered+=("$tool"); else others+=("$tool"); fi
  done
  packages "$manager" "${offered[@]}"
  if ((${#names[@]})); then
    case $manager in
      apt-get) line="${sudo}apt-get update && ${sudo}apt-get install --yes ${names[*]}" ;;
      dnf) line="${sudo}dnf install --assumeyes ${names[*]}" ;;
      pacman) line="${sudo}pacman --sync --needed ${names[*]}" ;;
    esac
  fi
  plan_conda "${others[@]}"
  if ((${#conda_command[@]})); then
    line+="${line:+ && }$(printf '%q ' "${conda_command[@]}")"
  fi
  echo "${line% }"
}

# install_missing TOOL...: returns once all are there, or exits.
install_missing() {
  local manager tool line titles='' advice=()
  manager=$(system_manager)
  if [[ ${COUNTERSIGN_INSTALL:-} != never ]]; then
    if ((EUID == 0)) && [[ $manager == apt-get || $manager == dnf ]]; then
      install_from_system "$manager" </dev/null >&2 || say "$manager did not succeed."
      find_missing "$@"
    fi
    if ((${#missing[@]})) && on_path micromamba && mkdir -p "${TOOLS_PREFIX%/*}"; then
      locked "${TOOLS_PREFIX%/*}" install_from_conda "$@" || say "micromamba did not succeed."
      find_missing "$@"
    fi
    ((${#missing[@]})) || return 0
  fi

  for tool in "${missing[@]}"; do
    titles+="${titles:+, }$(title "$tool")"
  done
  line=$(install_command "$manager")
  if [[ -n $line ]]; then
    advice+=("Run this, then try again:" "" "  $line" "")
  fi
  if [[ $line == *micromamba* ]] && ! on_path micromamba; then
    advice+=("It needs micromamba; conda and mamba take the same arguments.")
  fi
  if [[ " ${missing[*]} " == *" jdk "* ]]; then
    advice+=("If a JDK 25 is already here, set JAVA_HOME to it.")
  fi
  give_up "this machine lacks $titles." "${advice[@]}"
}
