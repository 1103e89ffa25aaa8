name: audit
description: Two bots read the repository side by side, and a third checks and reports what they found. Nothing is written.
steps:
  look:
    kind: parallel
    steps:
      faults:
        kind: agent
        history: true
        focus: Within the brief's scope, look for wrong behaviour and missing tests. Give each finding as path:line with its evidence.
      risks:
        kind: agent
        history: true
        optional: default-on
        focus: Within the brief's scope, look for ways to misuse it, unchecked input and leaked data. Give each finding as path:line with its evidence.
    next:
      done: report
  report:
    kind: agent
    focus: Check each finding in the notes against the workspace, and drop what does not hold. Report the rest, the gravest first, and say what was not looked at.
    next:
      done: reading
  reading:
    kind: person
    next:
      changes: report
