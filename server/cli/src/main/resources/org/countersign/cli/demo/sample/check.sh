#!/bin/sh
# The gate: every notice starts with a title.
for notice in notices/*.md; do
  if ! head -n 1 "$notice" | grep -q '^# '; then
    echo "$notice has no title."
    exit 1
  fi
  echo "ok $notice"
done
