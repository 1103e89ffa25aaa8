package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;

/** Starts the host's own programs, with none of the server's environment. */
final class Shell {
  /** Where those programs are looked for. A sandbox sees the same folders. */
  static final String PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";

  private Shell() {}

  /** One word to a POSIX shell, whatever it holds. */
  static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  static String words(List<?> words) {
    return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
  }

  static ProcessBuilder process(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(new File("/"));
    builder.environment().clear();
    builder.environment().put("PATH", PATH);
    return builder;
  }

  /** Runs a short script to its end and returns what it printed. */
  static String run(String script) throws IOException {
    Process process = process(List.of("/bin/sh", "-ec", script)).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String printed;
    try (var output = process.getInputStream()) {
      printed = new String(output.readNBytes(16_384), UTF_8).strip();
      output.transferTo(OutputStream.nullOutputStream());
    }
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new IOException(printed.isEmpty() ? "exit status " + status : printed);
    }
    return printed;
  }
}
