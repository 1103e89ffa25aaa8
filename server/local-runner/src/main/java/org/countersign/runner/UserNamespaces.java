package org.countersign.runner;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/** Explains why a machine gives bubblewrap no namespaces. */
final class UserNamespaces {
  static final String CODE = "user-namespaces-unusable";

  private UserNamespaces() {}

  /**
   * Returns nothing if the complaint is about something else.
   *
   * @param complaint what the failed setup printed
   * @param root the root of the machine's files
   */
  static Optional<Refusal> explain(String complaint, Path root) {
    if (Stream.of(
            "namespace",
            "uid map",
            "gid map",
            "RTM_NEW",
            "unshare failed",
            "mount proc",
            "make / slave",
            "pivot_root",
            "root filesystem propagation")
        .noneMatch(complaint::contains)) {
      return Optional.empty();
    }
    Path settings = root.resolve("proc/sys");
    if (Stream.of(".dockerenv", "run/.containerenv", "var/run/secrets/kubernetes.io")
        .anyMatch(mark -> Files.exists(root.resolve(mark)))) {
      return refusal(
          "This is a container, and it does not let a sandbox be made inside it",
          complaint,
          "Run Countersign on the host or in a virtual machine, or start the container with"
              + " --privileged.");
    }
    if (Proc.text(settings.resolve("user/max_user_namespaces")).equals("0")) {
      return refusal(
          "User namespaces are switched off by user.max_user_namespaces",
          complaint,
          sysctl("user.max_user_namespaces=15000"));
    }
    if (Proc.text(settings.resolve("kernel/unprivileged_userns_clone")).equals("0")) {
      return refusal(
          "User namespaces are kept for root by kernel.unprivileged_userns_clone",
          complaint,
          sysctl("kernel.unprivileged_userns_clone=1"));
    }
    if (Proc.text(settings.resolve("kernel/apparmor_restrict_unprivileged_userns")).equals("1")) {
      return refusal(
          "AppArmor restricts user namespaces (kernel.apparmor_restrict_unprivileged_userns)",
          complaint,
          "To allow them to bubblewrap alone, run: echo 'abi <abi/4.0>, profile countersign-bwrap"
              + " /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee"
              + " /etc/apparmor.d/countersign-bwrap | sudo apparmor_parser -r");
    }
    return refusal(
        "This machine does not let bubblewrap make its namespaces",
        complaint,
        "Look for RestrictNamespaces= in the service's unit, a denial by SELinux, a chroot, or a"
            + " kernel without CONFIG_USER_NS.");
  }

  private static String sysctl(String setting) {
    return "Run: echo %s | sudo tee -a /etc/sysctl.d/99-countersign.conf | sudo sysctl -p -"
        .formatted(setting);
  }

  private static Optional<Refusal> refusal(String cause, String complaint, String remedy) {
    return Optional.of(Refusal.unavailable(CODE, cause + " (" + complaint + ").", remedy));
  }
}
