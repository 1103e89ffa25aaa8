package org.countersign.cli.evidence;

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
    List<SshKey> keys =
        files.items(
            file,
            line ->
                SshKey.parse(
                    KEY.matcher(line).results().findFirst().map(MatchResult::group).orElse(line)));
    if (keys.isEmpty()) {
      throw Refusal.badInput(
          "bad-ssh-key",
          UserFiles.label(file) + " holds no key.",
          "Put the approvers' public keys in it, one on each line.");
    }
    return Set.copyOf(keys);
  }
}
