package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxSpec;

/**
 * Who a bot is on the host, and the handing of a run's folders to it and back. Under an ordinary
 * user it is that user. Under root it is an id of the run's own that no account has.
 */
public final class BotUser {
  /** From here up, no distribution or container manager hands ids out. */
  private static final long FIRST_FREE_ID = 0x7000_0000L;

  private static final int FREE_IDS = 1 << 24;

  /** For a container that was given only 65536 ids. */
  private static final long FIRST_LOW_ID = 60_600;

  private static final int LOW_IDS = 500;

  private BotUser() {}

  /** The id of the user that the server runs as. */
  public static long ofServer() {
    return Proc.number(Proc.text(Path.of("/proc/self/status")), "Uid:").orElse(-1);
  }

  public static long groupOfServer() {
    return Proc.number(Proc.text(Path.of("/proc/self/status")), "Gid:").orElse(-1);
  }

  public static long idUnderRoot(UUID run) {
    long high = FIRST_FREE_ID + Math.floorMod(run.hashCode(), FREE_IDS);
    long low = FIRST_LOW_ID + Math.floorMod(run.hashCode(), LOW_IDS);
    for (long id : new long[] {high, low}) {
      if (Proc.text(Path.of("/proc/self/uid_map")).lines().anyMatch(range -> covers(range, id))) {
        return id;
      }
    }
    throw Refusal.unavailable(
        "sandbox-setup-failed",
        "The server is root in a user namespace that has no other user for a bot.",
        "Run Countersign as an ordinary user.");
  }

  /** Shell commands for root that let the bot use what the spec names. They follow no link. */
  static String handOver(SandboxSpec spec, long id) throws IOException {
    StringBuilder script = new StringBuilder("chown ").append(id).append(' ');
    script.append(Shell.quote(spec.gatewaySocket().toRealPath())).append('\n');
    List<Path> writable = sources(spec, true);
    if (!writable.isEmpty()) {
      script.append("chown -hRP " + id + ":" + id + " " + Shell.words(writable) + "\n");
    }
    List<Path> readOnly = sources(spec, false);
    if (!readOnly.isEmpty()) {
      script.append("chmod -R o+rX " + Shell.words(readOnly) + "\n");
    }
    return script.toString();
  }

  /** Runs those commands. */
  public static void handOverNow(SandboxSpec spec, long id) throws IOException {
    Shell.run(handOver(spec, id));
  }

  /** Makes all that the run wrote the server's to read and delete. */
  public static void takeBack(List<Path> writable, boolean root) throws IOException {
    List<Path> folders = writable.stream().filter(Files::exists).toList();
    if (!folders.isEmpty()) {
      String words = Shell.words(folders);
      Shell.run((root ? "chown -hRP 0:0 " + words + "\n" : "") + "chmod -R u+rwX,a-s " + words);
    }
  }

  public static List<Path> sources(SandboxSpec spec, boolean writable) throws IOException {
    List<Path> sources = new ArrayList<>();
    for (Mount mount : spec.mounts()) {
      if (mount.writable() == writable) {
        sources.add(mount.source().toRealPath());
      }
    }
    return sources;
  }

  private static boolean covers(String range, long id) {
    String[] fields = range.strip().split("\\s+", -1);
    long first = Long.parseLong(fields[0]);
    return id >= first && id < first + Long.parseLong(fields[2]);
  }
}
