name: bugfix
description: One fault is shown by a test, mended, reviewed and merged.
loops:
  gate: 2
  rework: 2
steps:
  scout:
    kind: agent
    role: scout
    optional: default-off
    history: true
    focus: Find where the fault lies, and which commit brought it.
    next:
      done: fix
  fix:
    kind: agent
    role: bugfixer
    history: true
    next:
      done: gate
  gate:
    kind: checks
    next:
      green: review
      red: {to: fix, loop: gate}
  review:
    kind: evaluator
    focus: Ask for changes unless the cause is mended. Where the repository has tests, one must fail without the change.
    next:
      approve: approval
      changes: {to: fix, loop: rework}
  approval:
    kind: person
    next:
      approve: merge
      changes: fix
  merge:
    kind: publish
    next:
      changes: fix
