package org.countersign.core.team;

import java.nio.file.Path;

/** Team files for tests. */
final class Samples {
  static final String HOST_KEY =
      "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g";

  static final String SMALLEST =
      """
      name: t
      repositories:
        - name: app
          url: /srv/app
          gate: make
      """;

  static final String FULL =
      """
      name: payments
      repositories:
        - name: app
          url: git@git.example.org:payments/app.git
          credential_secret: GIT_KEY
          host_key: %s
          branch: main
          deliver: branch
          toolchain: [/opt/jdk]
          setup: make deps
          network: [repo.example.org]
          gate: make test
          gate_files: [Makefile, "**/pom.xml"]
          gate_timeout: 1h30m
      providers:
        - name: main
          api: anthropic
          base_url: https://models.example.org/
          key_secret: MAIN_KEY
          tiers: {strong: large, light: small}
          prices:
            small: {input: 1, output: 5}
            large: {input: 3.00, output: 150, cache_read: 0.3, cache_write: 3.75}
      bots:
        - name: coder
          role: worker
          harness: claude
          provider: main
          model: large
          tier: strong
          network: ["*.example.org"]
          toolchain: [tools/node]
          limits: {time: 30m, memory: 4GiB, processes: 1024, result: 256MiB, turns: 100}
        - name: checker
          role: review
          harness: command
          command: [sh, -c, 'exit 0']
          timeout: 90s
      budget:
        per_run: {tokens: 2_000_000}
        per_task: {cost: 5}
        per_day: {tokens: 9000000000, cost: 20.50}
      """
          .formatted(HOST_KEY);

  private Samples() {}

  /** ¶ ends a line. */
  static TeamSpec parse(String text) {
    return TeamFile.parse(text.replace('¶', '\n'), "t.yaml", Path.of("/home/team"));
  }
}
