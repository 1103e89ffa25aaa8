package org.countersign.core.guard;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.shell.Program;

/** The programs that gain privileges, or outlast the run. */
final class SystemCommands {
  private static final Set<String> PRIVILEGED =
      Program.names(
          "sudo sudoedit su doas pkexec run0 runuser setpriv nsenter unshare chroot setcap capsh visudo usermod useradd chpasswd insmod modprobe");
  private static final Pattern SET_ID =
      Pattern.compile("0?[2-7][0-7]{3}|[ugoa,+=rwxX-]*[+=][rwxX]*s.*");

  private SystemCommands() {}

  static boolean escalates(Program program) {
    return switch (program.name()) {
      case "chmod" ->
          program.operands().stream()
              .limit(1)
              .anyMatch(mode -> mode.length() < 40 && SET_ID.matcher(mode).matches());
      case "mount" -> !program.operands().isEmpty();
      case "docker", "podman" ->
          program.has("--privileged --cap-add")
              || program.values("-v --volume").stream().anyMatch(mount -> mount.startsWith("/:"));
      default -> PRIVILEGED.contains(program.name());
    };
  }

  static boolean persists(Program program) {
    List<String> operands = program.operands();
    String first = operands.isEmpty() ? "" : operands.getFirst();
    return switch (program.name()) {
      case "crontab" -> !program.has("-l");
      case "at" ->
          first.matches("now|noon|midnight|tomorrow|[0-9][0-9:apm]*+") || program.has("-f -t");
      case "systemctl" -> Set.of("enable", "reenable", "link", "edit").contains(first);
      case "launchctl" -> Set.of("load", "bootstrap", "submit").contains(first);
      case "loginctl" -> first.equals("enable-linger");
      case "systemd-run", "update-rc.d", "chkconfig", "rc-update" -> true;
      default -> false;
    };
  }
}
