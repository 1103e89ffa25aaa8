package org.countersign.core.imports;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Named;

/** A tool whose files can be imported, and where those lie. Paths have {@code /} between names. */
public enum Tool implements Named {
  WOUF,
  AGENTTEAMS,
  WORC,
  AWF,
  /** Another installation, by its export. */
  COUNTERSIGN;

  private static final Set<String> AROUND_LEDGERS =
      Set.of(
          ".claude",
          ".github",
          ".codex",
          ".goose",
          ".agents",
          "agents",
          "references",
          "authorized-verify-keys");

  /** The folders that stand for the one which holds them, such as a repository's root. */
  public List<String> ownFolders() {
    return switch (this) {
      case WOUF -> List.of(".agents");
      case WORC -> List.of(".worc");
      case AGENTTEAMS, AWF, COUNTERSIGN -> List.of();
    };
  }

  /** Whether anything in this folder is read. */
  public boolean enters(String folder) {
    String name = Sources.nameOf(folder);
    return switch (this) {
      case WOUF -> WoufFolder.enters(folder);
      case AGENTTEAMS -> AROUND_LEDGERS.contains(name);
      case WORC -> folder.matches("(.*/)?(\\.worc|flows(/.*)?)");
      case AWF, COUNTERSIGN -> false;
    };
  }

  /** Whether the content of this file is needed. Of any other, only the name is. */
  public boolean reads(String file) {
    Stream<String> endings =
        switch (this) {
          case WOUF ->
              Stream.of(".ini", ".md", ".txt", ".json", ".jsonl", "allowed_signers", "/sent-seq");
          case AGENTTEAMS ->
              Stream.of(
                  ".csv",
                  ".pub.pem",
                  "security-approvers.txt",
                  "agent-privilege.json",
                  AgentteamsLedger.MARKER);
          case WORC -> Stream.of(".yaml", ".yml", ".md");
          case AWF, COUNTERSIGN -> Stream.of(".json");
        };
    return endings.anyMatch(ending -> Sources.endsWith(file, ending));
  }
}
