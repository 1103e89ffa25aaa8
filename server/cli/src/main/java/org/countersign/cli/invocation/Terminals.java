package org.countersign.cli.invocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Which of standard input and standard output is a terminal. */
public record Terminals(boolean in, boolean out) {
  public static final Terminals NONE = new Terminals(false, false);

  public static Terminals ofProcess() {
    return new Terminals(isTerminal(0), isTerminal(1));
  }

  private static boolean isTerminal(int descriptor) {
    try {
      Path device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
      return device.toString().matches("/dev/(pts/|tty|console).*");
    } catch (IOException closed) {
      return false;
    }
  }
}
