name: %s
repositories:
  - name: notice-board
    url: %s
    branch: main
    gate: sh check.sh
    gate_files: [check.sh]
providers:
  - name: stand-in
    api: anthropic
    base_url: %s
    key_secret: STAND_IN_KEY
bots:
  - name: scripted-worker
    role: worker
    harness: command
    provider: stand-in
    model: stand-in
    timeout: 2m
    command: [sh, -c, %4$s, bot, worker]
  - name: scripted-reviewer
    role: review
    harness: command
    provider: stand-in
    model: stand-in
    timeout: 2m
    command: [sh, -c, %4$s, bot, review]
  - name: scripted-lead
    role: lead
    harness: command
    timeout: 2m
    command: [sh, -c, %5$s]
