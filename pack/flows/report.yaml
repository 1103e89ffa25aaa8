name: report
description: The bot's summary is the result, and there is no commit.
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
      done: reading
  reading:
    kind: person
    next:
      changes: work
