package org.countersign.core.guard;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.shell.PathText;

/** What the guard makes of a path. */
final class Places {
  private static final List<String> SCRATCH = List.of(SandboxPaths.WORKSPACE, "/tmp", "/var/tmp");

  /** What a build fills in the home folder, and fetches again if it is gone. */
  private static final List<String> CACHES =
      Stream.of(".cache", ".npm", ".m2/repository", ".gradle/caches", ".cargo/registry", "go/pkg")
          .map(name -> SandboxPaths.HOME + "/" + name)
          .toList();

  private static final String A_HOME = "(?:/root|/home/[^/]++)/";

  private static final Pattern CREDENTIALS =
      Pattern.compile(
          A_HOME
              + """
              (?: \\.ssh(?!/(?:known_hosts|config|[^/]*\\.pub)$) | \\.aws | \\.gnupg | \\.azure | \\.kube
                | \\.config/(?:gcloud|gh) | \\.docker/config\\.json | \\.netrc | \\.git-credentials | \\.npmrc
                | [^/]++/id_(?:rsa|dsa|ecdsa|ed25519) | \\.pypirc | \\.pgpass | \\.vault-token | \\.env | \\.cargo/credentials[^/]*
                | \\.claude/\\.credentials\\.json | \\.codex/auth\\.json | \\.local/share/opencode/auth\\.json
              ) (?:/.*)?
              | /etc/g?shadow-? | /etc/ssh/ssh_host_[^/]*_key | /etc/ssl/private(?:/.*)?
              | /proc/[^/]++/environ | (?:/var)?/run/secrets(?:/.*)?
              """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final Pattern STARTUP =
      Pattern.compile(
          A_HOME
              + """
              (?: \\.(?:bashrc|bash_profile|bash_login|bash_logout|profile|zshrc|zshenv|zprofile)
                | \\.ssh/(?:authorized_keys2?|rc|config) | \\.config/(?:systemd|autostart|fish)(?:/.*)?
                | \\.claude/settings[^/]* | \\.codex/config\\.toml | Library/LaunchAgents(?:/.*)?
              )
              | /etc/(?:cron|systemd|init\\.d|rc|profile|bash\\.bashrc|environment|ld\\.so\\.preload).*
              | /var/spool/(?:cron|at).* | (?:/usr)?/lib/systemd/.* | /workspace/\\.git/hooks(?:/.*)?
              """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final Pattern ACCOUNTS = Pattern.compile("/etc/(?:sudoers.*|passwd|shadow|group)");

  private Places() {}

  /** Whether all that lies there is the run's own, and of no use after it. */
  static boolean isDisposable(String path) {
    return Stream.concat(SCRATCH.stream(), CACHES.stream())
        .anyMatch(folder -> PathText.isWithin(path, folder));
  }

  /** Files of the repository are left to the sandbox, whose {@code deny_read} hides them. */
  static boolean holdsCredentials(String path) {
    return CREDENTIALS.matcher(path).matches();
  }

  static Optional<GuardRule> ruleForWriting(String path) {
    if (STARTUP.matcher(path).matches()) {
      return Optional.of(GuardRule.PERSISTENCE);
    }
    if (ACCOUNTS.matcher(path).matches()) {
      return Optional.of(GuardRule.PRIVILEGE_ESCALATION);
    }
    return Optional.of(GuardRule.UPLOAD)
        .filter(_ -> path.startsWith("/dev/tcp/") || path.startsWith("/dev/udp/"))
        .filter(_ -> !Uploads.isLocal(path.substring("/dev/tcp/".length())));
  }
}
