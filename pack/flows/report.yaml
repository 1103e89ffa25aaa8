# For the classes that write nothing: the bot's summary is the result, and there is no commit.
name: report
start: work
steps:
  work:
    kind: agent
    next:
      done: reading
  reading:
    kind: person
    next:
      changes: work
