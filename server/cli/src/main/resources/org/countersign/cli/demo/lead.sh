#!/bin/sh
# The demo's lead: asks no model, and drafts a brief whose objective is the person's message.
set -eu
export LC_ALL=C

objective=$(tr '\t\n' '  ' < "$COUNTERSIGN_BRIEF" | tr -d '\000-\037' | sed 's/[\\"]/\\&/g')
brief="Paths: notices/**\\nObjective: $objective"
result=$(
  printf '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"draft_brief","arguments":{"brief":"%s"}}}' "$brief" |
    curl --silent --show-error --fail --data-binary @- "$COUNTERSIGN_CONNECTOR_COUNTERSIGN"
)
case $result in
  *'"isError":false'*)
    echo 'I am a script, so every message becomes **one draft**. Edit it if you like, then confirm it.'
    echo 'A real lead also reads the board, plans goals and answers questions.'
    ;;
  *)
    printf 'The draft was refused: %s\n' "$result" >&2
    exit 1
    ;;
esac
