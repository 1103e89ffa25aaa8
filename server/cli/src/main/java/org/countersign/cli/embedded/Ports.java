package org.countersign.cli.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.countersign.core.Refusal;

/** TCP ports, by default on the loopback address. */
final class Ports {
  static final String LOOPBACK = "127.0.0.1";
  private static final int HIGHEST = 65535;

  // Columns of /proc/net/tcp.
  private static final int LOCAL_ADDRESS = 1;
  private static final int STATE = 3;
  private static final int INODE = 9;
  private static final String LISTEN = "0A";

  private Ports() {}

  static void requireValid(int port) {
    if (port < 0 || port > HIGHEST) {
      throw Refusal.badInput(
          "usage",
          "%d is not a port.".formatted(port),
          "Give one from 1 to %d, or 0 for any free one.".formatted(HIGHEST));
    }
  }

  /** The wanted port if it is free, or for 0 any free one. */
  static int free(int wanted) {
    return free(LOOPBACK, wanted);
  }

  static int free(String address, int wanted) {
    try (ServerSocketChannel probe = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
      probe.bind(new InetSocketAddress(InetAddress.ofLiteral(address), wanted));
      return probe.socket().getLocalPort();
    } catch (IOException e) {
      throw Refusal.unavailable(
          "port-busy",
          "Port %d on %s cannot be used: %s.".formatted(wanted, address, e.getMessage()),
          "Choose another with --port N, or any free one with --port 0.",
          e);
    }
  }

  /** Whether it is this process that listens there, and not another that was faster. */
  static boolean isHeldBy(ProcessHandle process, int port) {
    return listening(process).stream().anyMatch(local -> local.endsWith(":%04X".formatted(port)));
  }

  /** The addresses on which a process accepts TCP connections, in the kernel's notation. */
  static List<String> listening(ProcessHandle process) {
    Set<String> open = new HashSet<>();
    Path descriptors = Path.of("/proc", Long.toString(process.pid()), "fd");
    try (DirectoryStream<Path> links = Files.newDirectoryStream(descriptors)) {
      links.forEach(link -> open.add(target(link)));
    } catch (IOException | DirectoryIteratorException ended) {
      return List.of();
    }
    return (Processes.read(process, "net/tcp") + Processes.read(process, "net/tcp6"))
        .lines()
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row[STATE].equals(LISTEN) && open.contains("socket:[" + row[INODE] + "]"))
        .map(row -> row[LOCAL_ADDRESS])
        .toList();
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closed) {
      return "";
    }
  }
}
