name: document
description: A text is written, checked against its sources, approved and published.
loops:
  gate: 1
  rework: 3
steps:
  research:
    kind: agent
    role: research
    read_only: true
    optional: default-off
    next:
      done: write
  write:
    kind: agent
    role: writer
    next:
      done: gate
  gate:
    kind: checks
    next:
      green: reading
      red: {to: write, loop: gate}
  reading:
    kind: parallel
    steps:
      review:
        kind: evaluator
        focus: This is a text. Check each fact against the brief and the workspace, and that nothing asked for is missing.
      style:
        kind: evaluator
        advisory: true
        optional: default-off
        focus: Judge only whether its reader will understand it - order, plain words, length and spelling.
    next:
      approve: approval
      changes: {to: write, loop: rework}
  approval:
    kind: person
    next:
      approve: publish
      changes: write
  publish:
    kind: publish
    next:
      changes: write
