# From a brief to a merged commit. An edge with a loop may be taken that many times; once more,
# and the task is blocked. Edges that follow a person's act have no budget.
name: change
start: work
loops:
  gate: 1
  rework: 2
steps:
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
  approval:
    kind: person
    next:
      approve: merge
      changes: work
  merge:
    kind: publish
    next:
      changes: work
