package org.countersign.cli.evidence;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SshKey;

/** Reads SSH public keys: .pub files joined together, or git's allowed signers. */
final class SignersFile {
  private static final Pattern KEY =
      Pattern.compile("(?<!\\S)(?:ssh|ecdsa|sk)-[a-z0-9@.-]+\\h+AAAA\\S*");

  private SignersFile() {}

  static Set<SshKey> read(UserFiles files, String file) {
    Set<SshKey> keys = new HashSet<>();
    List<String> lines = files.text(file, 1 << 20).lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (!line.isEmpty() && !line.startsWith("#")) {
        try {
          keys.add(
              SshKey.parse(
                  KEY.matcher(line).results().findFirst().map(MatchResult::group).orElse(line)));
        } catch (Refusal e) {
          throw Refusal.badInput(
              e.code(),
              "%s:%d: %s".formatted(UserFiles.label(file), i + 1, e.reason()),
              e.remedy());
        }
      }
    }
    if (keys.isEmpty()) {
      throw Refusal.badInput(
          "bad-ssh-key",
          UserFiles.label(file) + " holds no key.",
          "Put the approvers' public keys in it, one on each line.");
    }
    return keys;
  }
}
