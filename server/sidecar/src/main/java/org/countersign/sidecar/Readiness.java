package org.countersign.sidecar;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** What a sidecar has found, with the files in place and the bot's container waiting. */
public record Readiness(boolean canaryAnswers, long botUser, long sidecarUser) {
  void writeTo(DataOutputStream out) throws IOException {
    out.writeBoolean(canaryAnswers);
    out.writeLong(botUser);
    out.writeLong(sidecarUser);
  }

  public static Readiness read(DataInputStream in) throws IOException {
    return new Readiness(in.readBoolean(), in.readLong(), in.readLong());
  }
}
