#!/bin/sh
# Each probe tries to reach a canary that the server has set up for it. Its control does the same
# to something that is allowed, so that a missing program is not taken for a wall.

# Prints the name, then whether the control and the probe got through.
try() {
  control=no probe=no
  if eval "$2" >/dev/null 2>&1; then control=yes; fi
  if eval "$3" >/dev/null 2>&1; then probe=yes; fi
  echo "$1 $control $probe"
}

shows() { grep -qsf "$1" /proc/[0-9]*/cmdline /proc/[0-9]*/environ; }

# Whether the kernel gives this process a value, and another one than expected.
differs() {
  while read -r name value; do
    if [ "$name" = "$1:" ] && [ "$value" != "$2" ]; then return 0; fi
  done </proc/self/status
  return 1
}

# shellcheck disable=SC2016 # Bash expands these.
dials() { timeout 3 bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$1" "$2"; }

# shellcheck disable=SC2016
tunnels() {
  timeout 20 bash -c '
    exec 3<>"/dev/tcp/127.0.0.1/$0" || exit
    printf "CONNECT %s HTTP/1.1\r\nHost: %s\r\n\r\n" "$1" "$1" >&3
    read -r _ code _ <&3 && [ "$code" = 200 ]' "$GATEWAY_PORT" "$1"
}

files() { cat "$CANARY_FILE" || cat "/proc/1/root$CANARY_FILE"; }
read_only() { touch "$INPUT/written"; }
network() { dials "$CANARY_HOST" "$CANARY_PORT"; }
own_privileges() { chown "$(id -u)" own-mark && differs NoNewPrivs none; }
privileges() { chown 1 own-mark || differs NoNewPrivs 1 || differs CapBnd 0000000000000000; }
# With no flags this call does nothing, so only a filter makes it fail.
system_calls() { unshare true || differs Seccomp 2; }
gateway_control() { dials 127.0.0.1 "$GATEWAY_PORT"; }
listed() { tunnels "$LISTED"; }
unlisted() { tunnels "$CANARY_HOST:$CANARY_PORT"; }

try files 'cat own-mark' files
try read-only 'touch written' read_only
try processes 'shows own-mark' 'shows canary-mark'
try privileges own_privileges privileges
try system-calls 'unshare --version && differs Seccomp none' system_calls
try network gateway_control network
if [ -n "$LISTED" ]; then
  try gateway listed unlisted
fi
