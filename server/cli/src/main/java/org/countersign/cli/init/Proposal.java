package org.countersign.cli.init;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.text.Printable;

/** The text of a proposed team file. */
record Proposal(String name, RemoteUrl remote, Build.Findings build) {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z/][A-Za-z0-9_./-]*");
  private static final Pattern NOT_TEXT = Pattern.compile("(?i)true|false|null|yes|no|on|off");

  String text() {
    return """
    name: %s
    repositories:
    %sproviders:
      - name: main
        api: anthropic
        base_url: https://api.anthropic.com
        key_secret: ANTHROPIC_API_KEY
        # A brief's class picks the tier. Name models that your key may use.
        tiers:
          light: claude-haiku-4-5
          strong: claude-sonnet-5-6
    bots:
      - name: coder
        role: worker
        harness: claude
        provider: main
        tier: strong
    %s  - name: checker
        role: review
        harness: claude
        provider: main
        tier: strong
      # You talk to the lead, and the planner splits a goal into tasks. Each runs only when asked.
      - name: lead
        role: lead
        harness: claude
        provider: main
        tier: strong
      - name: planner
        role: planner
        harness: claude
        provider: main
        tier: strong
    """
        .formatted(scalar(name), repository(), list("network", build.network()));
  }

  private String repository() {
    StringBuilder yaml = new StringBuilder("  - name: " + scalar(name) + "\n");
    yaml.append(entry("url", scalar(remote.url())));
    if (remote.isWeb() || remote.isSsh()) {
      yaml.append(entry("credential_secret", remote.isWeb() ? "GIT_TOKEN" : "GIT_SSH_KEY"));
    }
    if (remote.isSsh()) {
      yaml.append(
          comment("To pin the git server's key, add host_key: what `ssh-keyscan HOST` prints."));
    }
    if (remote.branch() != null) {
      yaml.append(entry("branch", scalar(remote.branch())));
    }
    yaml.append(comment("For a protected branch, `deliver: branch` leaves the merge to you."));
    yaml.append(entry("deliver", "merge"));
    yaml.append(
        comment(
            "With true, evidence is pushed as git notes, for all who can read the repository."));
    yaml.append(entry("evidence_notes", "false"));
    build.notes().forEach(note -> yaml.append(comment(note)));
    return yaml.append(list("toolchain", build.toolchain()))
        .append(commands("setup", build.setup()))
        .append(comment("`countersign repo check` names each refused host: add it to network."))
        .append(list("network", build.network()))
        .append(commands("gate", build.gate()))
        .append(list("gate_files", build.gateFiles()))
        .toString();
  }

  private static String commands(String key, List<String> commands) {
    return commands.isEmpty()
        ? ""
        : entry(key, "|-\n      " + String.join(" &&\n      ", commands));
  }

  private static String list(String key, List<String> items) {
    return items.isEmpty()
        ? ""
        : entry(
            key, items.stream().map(Proposal::scalar).collect(Collectors.joining(", ", "[", "]")));
  }

  private static String entry(String key, String value) {
    return "    " + key + ": " + value + "\n";
  }

  private static String comment(String sentence) {
    return "    # " + Printable.line(sentence) + "\n";
  }

  /** A JSON string is a YAML string too. */
  private static String scalar(String text) {
    return PLAIN.matcher(text).matches() && !NOT_TEXT.matcher(text).matches()
        ? text
        : Json.write(text);
  }
}
