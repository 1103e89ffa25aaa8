package org.countersign.runner;

import java.util.Map;
import org.countersign.core.sandbox.SandboxPaths;

/** The files of /etc that a runner writes for a sandbox, so that none of the host's is shown. */
public final class OwnSettings {
  public static final String HOSTNAME = "sandbox";

  /** Under root, a read-only workspace belongs to another user, which git distrusts. */
  public static final String GIT = "gitconfig";

  private OwnSettings() {}

  /** Each file's text, by its name. */
  public static Map<String, String> of(long user, long group) {
    return Map.of(
        "passwd",
        "bot:x:%s:%s:bot:%s:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n"
            .formatted(user, group, SandboxPaths.HOME),
        "group",
        "bot:x:" + group + ":\nnogroup:x:65534:\n",
        "hosts",
        "127.0.0.1 localhost " + HOSTNAME + "\n::1 ip6-localhost\n",
        "nsswitch.conf",
        "passwd: files\ngroup: files\nhosts: files\n",
        GIT,
        "[safe]\n\tdirectory = *\n");
  }
}
