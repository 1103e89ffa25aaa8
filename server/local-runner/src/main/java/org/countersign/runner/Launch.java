package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;

/**
 * The command that makes one sandbox. Each program in it replaces the one before, so that in the
 * end bubblewrap itself is the server's child, and asks to die with it after the last change of
 * user.
 */
record Launch(List<String> command, Path info) {
  private static final Pattern CHILD_PID = Pattern.compile("\"child-pid\":\\s*(\\d+)");

  private static final List<String> ISOLATION =
      List.of(
          "--unshare-user",
          "--unshare-ipc",
          "--unshare-pid",
          "--unshare-net",
          "--unshare-uts",
          "--unshare-cgroup",
          "--cap-drop",
          "ALL",
          "--new-session",
          "--die-with-parent",
          "--as-pid-1",
          "--clearenv");

  /** The run's limit, with room for bubblewrap, the first process and the listening relays. */
  static long allowedProcesses(SandboxSpec spec) {
    return spec.limits().processes().value()
        + 3L
        + spec.loopbackServices().size()
        + spec.relays().size();
  }

  static Launch prepare(
      SandboxSpec spec,
      List<Toolchain> toolchains,
      Path home,
      Host host,
      Host.Bubblewrap bubblewrap,
      Cgroup cgroup,
      Stage stage)
      throws IOException {
    boolean byRlimit = !cgroup.holdsProcesses() && host.countsProcessesPerSandbox();
    String init = InitScript.of(spec, toolchains, host, byRlimit ? allowedProcesses(spec) : 0);

    List<String> arguments = new ArrayList<>(ISOLATION);
    if (bubblewrap.disablesUserNamespaces()) {
      arguments.add("--disable-userns");
    }
    String id = Integer.toString(FileView.BOT_ID);
    arguments.addAll(List.of("--uid", id, "--gid", id, "--hostname", OwnSettings.HOSTNAME));
    arguments.addAll(List.of("--setenv", "PATH", Shell.PATH, "--chdir", SandboxPaths.WORKSPACE));
    arguments.addAll(
        new FileView(stage, host.root())
            .arguments(spec, toolchains, home, init, bubblewrap.sizesTmpfs()));

    Path argumentFile =
        Files.writeString(stage.privateFile("arguments"), String.join("\0", arguments) + "\0");
    Path filter =
        Files.write(stage.privateFile("filter"), SeccompFilter.compile(host.architecture()));
    Path info = stage.privateFile("info");

    StringBuilder script = new StringBuilder("set -e\numask 022\n");
    script.append(
        "exec 3<%s 4<%s 5>%s\n"
            .formatted(Shell.quote(argumentFile), Shell.quote(filter), Shell.quote(info)));
    List<Object> last = new ArrayList<>();
    List<String> command = new ArrayList<>();
    if (host.root()) {
      long user = BotUser.idUnderRoot(spec.run());
      command.addAll(
          List.of(host.utility("unshare").toString(), "--mount", "--propagation", "private"));
      // A program reopens the server's pipes when it writes to /dev/stdout.
      script.append("chown %s /proc/self/fd/1 /proc/self/fd/2\n".formatted(user));
      script.append(BotUser.handOver(spec, user)).append(stage.mountCommands());
      last.addAll(
          List.of(host.utility("setpriv"), "--reuid", user, "--regid", user, "--clear-groups"));
    }
    for (Path entrance : cgroup.entrances()) {
      script.append("echo 0 >").append(Shell.quote(entrance)).append('\n');
    }
    // Should the whole machine run short of memory, a bot goes before the database does.
    script.append("{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null || :\n");
    last.add(bubblewrap.program());
    script.append(
        "exec %s --args 3 --seccomp 4 --info-fd 5 -- /bin/sh %s\n"
            .formatted(Shell.words(last), FileView.INIT));

    command.add("/bin/sh");
    command.add(Files.writeString(stage.privateFile("launch"), script).toString());
    return new Launch(command, info);
  }

  /** The host's id for the sandbox's first process, once bubblewrap has made it. */
  long firstProcess() throws IOException {
    Matcher pid = CHILD_PID.matcher(Proc.text(info));
    if (!pid.find()) {
      throw new IOException("bubblewrap did not name the sandbox's process");
    }
    return Long.parseLong(pid.group(1));
  }
}
