package org.countersign.app.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.harness.RealParts;
import org.countersign.app.task.TestTeam;

/** The real Squid on loopback, with a password. It alone knows where its two hosts are. */
public final class Squid implements AutoCloseable {
  public static final String HOST = "repo.corp.test";
  static final String OTHER_HOST = "files.corp.test";
  public static final String PASSWORD = "pl:um@77/41 #é%41";

  private static final Path PROGRAM = Path.of("/usr/sbin/squid");

  private final Process process;
  private final int port;

  /** The folder is opened to all, since Squid does not run as root. */
  public Squid(Path folder) throws IOException {
    Path helper =
        Stream.of("/usr/lib/squid", "/usr/lib64/squid")
            .map(helpers -> Path.of(helpers, "basic_ncsa_auth"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(null);
    if (helper == null || !Files.isExecutable(PROGRAM)) {
      RealParts.missing("Squid is not installed.");
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(folder.resolve("password"), PASSWORD);
    String hash = TestTeam.run(folder, "openssl", "passwd", "-apr1", "-in", "password");
    Path users = Files.writeString(folder.resolve("users"), "bots:" + hash + "\n");
    Path hosts =
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 %s %s\n".formatted(HOST, OTHER_HOST));
    Path settings =
        Files.writeString(
            folder.resolve("squid.conf"),
            """
            http_port 127.0.0.1:%d
            udp_incoming_address 127.0.0.1
            hosts_file %s
            auth_param basic program %s %s
            acl known proxy_auth REQUIRED
            acl served dstdomain -n %s %s
            http_access deny !known
            http_access allow served
            http_access deny all
            visible_hostname localhost
            cache deny all
            cache_mem 0 MB
            access_log none
            cache_log /dev/null
            pid_filename none
            pinger_enable off
            shutdown_lifetime 0 seconds
            max_filedescriptors 1024
            """
                .formatted(port, hosts, helper, users, HOST, OTHER_HOST));
    for (Path path : List.of(folder, users, hosts, settings)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    // It ends when its shell's input does, and so with the test's JVM at the latest.
    process =
        new ProcessBuilder(
                "sh",
                "-c",
                "$0 -N -d 1 -n test$1 -f \"$2\" & exec >&- 2>&-; read -r _; kill $!",
                PROGRAM.toString(),
                "" + port,
                settings.toString())
            .redirectErrorStream(true)
            .start();
    awaitListening(process.inputReader(UTF_8));
  }

  private void awaitListening(BufferedReader log) throws IOException {
    StringBuilder said = new StringBuilder();
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      if (line.contains("Accepting HTTP")) {
        Thread.ofPlatform().daemon().start(() -> log.lines().forEach(System.err::println));
        return;
      }
      said.append(line).append('\n');
    }
    close();
    throw new AssertionError("Squid did not start:\n" + said);
  }

  /** Lines for {@code network.conf}. */
  public String settings(String password) {
    return "proxy=http://127.0.0.1:%d\nproxy_user=bots\nproxy_password=%s\n"
        .formatted(port, password);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
  }
}
