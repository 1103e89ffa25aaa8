package org.countersign.sidecar;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.sandbox.Mount;

/**
 * What a sidecar is told before its command may start.
 *
 * @param canary listens, and must be out of the pod's reach
 * @param patience how long the canary may go on answering, for a policy that comes late
 * @param folders by the number of their mount
 */
public record Preparation(InetSocketAddress canary, Duration patience, List<Folder> folders) {
  /** What becomes of a folder. */
  public enum Folder {
    READ_ONLY,
    SCRATCH,
    RETURNED;

    public static Folder of(Mount mount) {
      return !mount.writable() ? READ_ONLY : mount.scratch() ? SCRATCH : RETURNED;
    }
  }

  public void writeTo(DataOutputStream out) throws IOException {
    out.writeUTF(canary.getAddress().getHostAddress());
    out.writeInt(canary.getPort());
    out.writeLong(patience.toMillis());
    out.writeInt(folders.size());
    for (Folder folder : folders) {
      out.writeUTF(folder.name());
    }
  }

  static Preparation read(DataInputStream in) throws IOException {
    InetSocketAddress canary =
        new InetSocketAddress(InetAddress.ofLiteral(in.readUTF()), in.readInt());
    Duration patience = Duration.ofMillis(in.readLong());
    List<Folder> folders = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      folders.add(Folder.valueOf(in.readUTF()));
    }
    return new Preparation(canary, patience, folders);
  }
}
