package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lets root run a test's class as an ordinary user, who may not reach the checkout or the JDK. */
public final class OtherUser {
  private OtherUser() {}

  /**
   * Copies what that needs into the folder, gives the folder to the user, and returns the command.
   */
  public static List<String> java(long user, Path folder, Class<?> main) throws IOException {
    List<String> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(":", -1)) {
      if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
        Path copy = folder.resolve(classPath.size() + "-" + Path.of(entry).getFileName());
        Shell.run("cp -R " + Shell.words(List.of(entry, copy)));
        classPath.add(copy.toString());
      }
    }
    String become = "setpriv --reuid %s --regid %s --clear-groups ".formatted(user, user);
    Path jdk = Path.of(System.getProperty("java.home"));
    if (Shell.run(become + "test -x " + Shell.quote(jdk.resolve("bin/java")) + " || echo no")
        .equals("no")) {
      Shell.run("cp -RL " + Shell.words(List.of(jdk, folder.resolve("jdk"))));
      jdk = folder.resolve("jdk");
    }
    Shell.run("chown -R " + user + " " + Shell.quote(folder));
    List<String> command = new ArrayList<>(List.of(become.strip().split(" ", -1)));
    command.addAll(List.of(jdk + "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-XX:-UsePerfData", "-cp", String.join(":", classPath)));
    command.add(main.getName());
    return command;
  }
}
