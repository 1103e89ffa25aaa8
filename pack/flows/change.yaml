# An edge with a loop may be taken that many times; once more, and the task is blocked. Edges that
# follow a person's act have no budget.
name: change
description: From a brief to a merged commit.
loops:
  gate: 1
  rework: 2
steps:
  scout:
    kind: agent
    role: scout
    optional: default-off
    history: true
    next:
      done: work
  work:
    kind: agent
    next:
      done: gate
  gate:
    kind: checks
    next:
      green: review
      red: {to: work, loop: gate}
  review:
    kind: evaluator
    next:
      approve: approval
      changes: {to: work, loop: rework}
      bugs: {to: fix, loop: rework}
  fix:
    kind: agent
    role: bugfixer
    next:
      done: gate
  approval:
    kind: person
    next:
      approve: merge
      changes: work
  merge:
    kind: publish
    next:
      changes: work
