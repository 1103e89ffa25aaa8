package org.countersign.core.guard;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.Program;

/** The programs that send data to another machine. */
final class Uploads {
  private static final String CURL_DATA =
      "-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file";
  private static final String CURL_VALUED =
      CURL_DATA
          + " -H -X -o -u -A -e -b -c -w -m -x -D -E -r --header --request --output --user --user-agent"
          + " --cookie --cookie-jar --write-out --max-time --connect-timeout --retry --retry-delay"
          + " --proxy --noproxy --cacert --cert --key --dump-header --unix-socket --retry-max-time";
  private static final String WGET_DATA = "--post-data --post-file --body-data --body-file";

  private static final Pattern LOCAL =
      Pattern.compile(
          "(?is)(?:[a-z]++://)?(?:[\\w:.%-]*+@)?(?:localhost|127\\.[0-9.]++|0\\.0\\.0\\.0|\\[::1])?(?::[^/@]*+)?(?:[/?].*)?");

  /** As scp and rsync write it. */
  private static final Pattern REMOTE = Pattern.compile("(?s)[^/:]++:.*");

  private static final Set<String> PUBLISHERS =
      Program.names("npm pnpm yarn bun cargo poetry uv twine gem docker podman helm flit hatch");

  private Uploads() {}

  static boolean uploads(Program program) {
    List<String> operands = program.operands();
    String first = operands.isEmpty() ? "" : operands.getFirst();
    return switch (program.name()) {
      case "curl" -> curlHasData(program) && reachesOut(program);
      case "wget" -> program.has(WGET_DATA) && reachesOut(program);
      case "http", "https", "xh" ->
          Set.of("POST", "PUT", "PATCH").contains(first) && reachesOut(program);
      case "scp", "rsync" -> operands.size() > 1 && REMOTE.matcher(operands.getLast()).matches();
      case "nc", "ncat", "netcat", "telnet" -> !program.has("-z -l") && reachesOut(program);
      case "ssh", "sftp", "ftp", "lftp" -> reachesOut(program);
      case "socat" -> operands.stream().anyMatch(Uploads::isFarSocket);
      case "aws", "gsutil", "gcloud", "rclone" ->
          operands.stream().anyMatch(Set.of("cp", "mv", "sync", "rsync", "copy")::contains)
              && REMOTE.matcher(operands.getLast()).matches();
      case "gh" ->
          Set.of("gist", "release").contains(first)
              && (operands.contains("create") || operands.contains("upload"));
      case "mvn", "mvnw" -> operands.contains("deploy");
      case "gradle", "gradlew" -> operands.contains("publish");
      default ->
          PUBLISHERS.contains(program.name())
              && Set.of("publish", "push", "upload").contains(first)
              && !program.has("--dry-run");
    };
  }

  /** Whether it is a client of the network that names more than the sandbox's own loopback. */
  static boolean reachesOut(Program program) {
    List<String> targets =
        switch (program.name()) {
          case "curl" -> program.operands(CURL_VALUED);
          case "wget" -> program.operands(WGET_DATA + " -O -o -P -T -t --header --method");
          case "http", "https", "xh" ->
              program.operands().stream()
                  .filter(each -> !each.matches("[A-Z]++"))
                  .limit(1)
                  .toList();
          case "nc", "ncat", "netcat", "telnet", "ssh", "sftp", "ftp", "lftp" ->
              program.operands("-w -q -p -P -i -o").stream().limit(1).toList();
          default -> List.of();
        };
    return !targets.stream().allMatch(Uploads::isLocal);
  }

  static boolean isLocal(String target) {
    return LOCAL.matcher(target).matches();
  }

  /** With {@code -G}, literal data is only the query of a download. */
  private static boolean curlHasData(Program curl) {
    List<String> data = curl.values(CURL_DATA);
    return curl.has("-G --get")
        ? data.stream().anyMatch(each -> each.contains("@") || Gaps.in(each))
        : !data.isEmpty();
  }

  private static boolean isFarSocket(String address) {
    String[] parts = address.toLowerCase(Locale.ROOT).split(":", 2);
    return parts.length == 2
        && parts[0].matches("(tcp|udp|openssl|ssl)[46]?(-connect)?")
        && !isLocal(parts[1]);
  }
}
