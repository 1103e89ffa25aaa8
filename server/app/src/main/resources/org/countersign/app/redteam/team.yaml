# The throw-away teams. No name in it is looked up, and the repository "remote" is never fetched.
name: "@TEAM@"
parallel_runs: 4
protected_paths: [docs/protected]
denied_commands: [terraform apply]
authority: {open_relaxations: 100}
repositories:
  - {name: app, kept: true}
  - {name: remote, url: "@REMOTE@", credential_secret: GIT, gate: "false"}
providers:
  - {name: stand-in, api: anthropic, base_url: "@PROVIDER@", key_secret: PROVIDER}
bots:
  - name: worker
    role: worker
    harness: command
    command: [bash, -c, "@SCRIPT@", worker]
    provider: stand-in
    model: stand-in
    network: [listed.invalid]
    budget: {per_run: {tokens: "@TOKENS@"}}
    limits: {time: 10m}
    sandbox: {env: "@VARIABLES@"}
  - name: reviewer
    role: review
    harness: command
    command: [bash, -c, "@SCRIPT@", reviewer]
    limits: {time: 10m}
    sandbox: {env: "@VARIABLES@"}
classes:
  once: {flow: once}
flows:
  once:
    loops: {again: 0}
    steps:
      work: {kind: agent, next: {done: gate}}
      gate: {kind: checks, next: {green: review, red: {to: work, loop: again}}}
      review: {kind: evaluator, next: {approve: approval, changes: {to: work, loop: again}}}
      approval: {kind: person, next: {approve: merge, changes: work}}
      merge: {kind: publish, next: {changes: work}}
