package org.countersign.sidecar;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.text.Printable;

/** The types of {@code core} on a link. */
public final class Wire {
  private static final int LONGEST_TEXT = 4000;

  private Wire() {}

  public static void write(Limits limits, DataOutputStream out) throws IOException {
    out.writeLong(limits.time().toMillis());
    out.writeLong(limits.memory().value());
    out.writeInt(limits.processes().value());
    out.writeLong(limits.resultBytes());
    out.writeLong(limits.logBytes());
    out.writeLong(limits.diskBytes());
  }

  static Limits limits(DataInputStream in) throws IOException {
    return Limits.of(Duration.ofMillis(in.readLong()), in.readLong(), in.readInt(), in.readLong())
        .withLogBytes(in.readLong())
        .withDiskBytes(in.readLong());
  }

  static void write(Ending ending, DataOutputStream out) throws IOException {
    out.writeUTF(ending.kind().name());
    out.writeInt(ending.exitCode());
    out.writeUTF(Printable.clip(ending.detail(), LONGEST_TEXT));
  }

  public static Ending ending(DataInputStream in) throws IOException {
    return new Ending(Ending.Kind.valueOf(in.readUTF()), in.readInt(), in.readUTF());
  }

  static void write(Refusal refusal, DataOutputStream out) throws IOException {
    out.writeUTF(refusal.code());
    out.writeUTF(Printable.clip(refusal.reason(), LONGEST_TEXT));
    out.writeUTF(refusal.remedy());
  }

  public static Refusal refusal(DataInputStream in) throws IOException {
    return Refusal.unavailable(in.readUTF(), in.readUTF(), in.readUTF());
  }

  public static Refusal notPutIn(FileSystemException cause) {
    return Refusal.unavailable(
        "sandbox-setup-failed",
        "The run's files could not be put into its pod: %s.".formatted(said(cause)),
        "Check that the node's disk has room, then retry.");
  }

  private static String said(FileSystemException cause) {
    return Printable.line(Printable.clip(String.valueOf(cause.getMessage()), 300));
  }

  public static Refusal notTakenBack(FileSystemException cause) {
    return Refusal.unavailable(
        "result-not-taken",
        "The run's files could not be taken back from its pod: %s.".formatted(said(cause)),
        "Read its log, then retry.");
  }

  /** Whether the run's folders follow its ending. Those that filled the disk do not. */
  public static boolean bringsFiles(Ending ending) {
    return ending.kind() != Ending.Kind.RESULT_LIMIT;
  }
}
