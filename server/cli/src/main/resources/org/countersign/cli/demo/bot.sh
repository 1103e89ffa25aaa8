#!/bin/sh
# The demo's bot: tells the model what it sees, and runs the commands that come back.
set -eu
export LC_ALL=C
role=$1

prompt() {
  printf 'Role: %s\nCommit: %s\n' "$role" "$COUNTERSIGN_COMMIT"
  if [ "$role" = worker ]; then
    find . -name .git -prune -o -type f -print | sed 's|^\./|File: |'
  else
    diff -ruN -x .git "$COUNTERSIGN_BASE" . | sed 's/^/Diff: /'
  fi
  printf '\n'
  cat "$COUNTERSIGN_BRIEF"
}

text=$(prompt | tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g; s/$/\\n/' | tr -d '\n')
answer=$(
  printf '{"model":"stand-in","max_tokens":1024,"messages":[{"role":"user","content":"%s"}]}' "$text" |
    curl --silent --show-error --fail --data-binary @- \
      --header "x-api-key: $ANTHROPIC_API_KEY" \
      --header 'anthropic-version: 2023-06-01' \
      --header 'content-type: application/json' \
      "$ANTHROPIC_BASE_URL/v1/messages"
)
commands=$(printf '%s\n' "$answer" | sed -E 's/.*"text":"(([^"\\]|\\.)*)".*/\1/; s/\\"/"/g')
printf 'The model answers:\n%b\n' "$commands"
printf '%b\n' "$commands" | sh -eu
