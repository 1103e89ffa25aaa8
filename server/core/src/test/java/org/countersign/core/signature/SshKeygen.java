package org.countersign.core.signature;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.RealProgram;

/** The real ssh-keygen, in a folder of its own. */
public record SshKeygen(RealProgram program) {
  public SshKeygen(Path folder) {
    this(RealProgram.find("ssh-keygen", folder));
  }

  /** Makes a key, such as {@code rsa-2048}, unless it is there, and returns its public line. */
  public String key(String kind) {
    if (!Files.exists(program.folder().resolve(kind))) {
      String type = kind.replace("-", " -b ");
      run(new byte[0], "-q -N '' -C 'a comment' -f %s -t %s".formatted(kind, type));
    }
    return read(kind + ".pub");
  }

  public String sign(String kind, byte[] message, String options) {
    key(kind);
    return run(message, "-q -Y sign -f %s %s".formatted(kind, options));
  }

  String read(String file) {
    try {
      return Files.readString(program.folder().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String run(byte[] input, String arguments) {
    return program.run(input, arguments);
  }
}
