package org.countersign.runner.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.runner.DiskWatch;
import org.countersign.runner.Endings;
import org.countersign.runner.Refusals;
import org.countersign.runner.SeccompFilter;

/** A sandbox's first process, which waits to run one command. It lives until this is closed. */
public final class Init implements AutoCloseable {
  /** The socket ended with no ending. The engine or the cluster may know why. */
  public static final Ending VANISHED =
      Endings.killed(Kind.STOPPED, "The run's container was killed.");

  /** Init got SIGTERM from outside, as in an eviction. */
  public static final Ending TERMINATED =
      new Ending(Kind.STOPPED, 128 + 15, "The run's container was told to shut down.");

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Wire wire;
  private final long user;

  private Init(Wire wire, long user) {
    this.wire = wire;
    this.user = user;
  }

  /**
   * Takes over a blocking channel and waits for init's hello. It must be the first connection to a
   * listener that then closes, or a bot could pose as init.
   */
  public static Init greet(SocketChannel channel) throws IOException {
    Wire wire = new Wire(channel);
    try {
      Wire.Frame hello = wire.receive(PATIENCE);
      if (hello.type() != Wire.HELLO
          || !hello.holdsTwoNumbers()
          || hello.body().getInt() != Wire.VERSION) {
        throw new IOException("the image's init is not of this release");
      }
      return new Init(wire, Integer.toUnsignedLong(hello.body().getInt()));
    } catch (IOException e) {
      wire.close();
      throw e;
    }
  }

  /** The id of the user that init and the command run as, inside the sandbox. */
  public long user() {
    return user;
  }

  /**
   * Returns once the command is let go. Holds the limits on time, log and disk.
   *
   * @param launch from {@link InitLaunch#bytes}
   * @param writable the writable mounts, as this JVM sees them
   * @throws Refusal with the code {@code sandbox-setup-failed}
   */
  public Sandbox run(byte[] launch, Limits limits, List<Path> writable, Output output) {
    DiskWatch disk = new DiskWatch(writable, limits.diskBytes());
    try {
      wire.send(
          Wire.FILTER,
          SeccompFilter.forThisMachine()
              .orElseThrow(() -> new IOException("the processor is not x86_64 or aarch64")));
      wire.send(Wire.LAUNCH, launch);
      Wire.Frame answer = wire.receive(PATIENCE);
      if (answer.type() != Wire.RUNNING) {
        throw new IOException(
            answer.type() == Wire.FAILED
                ? UTF_8.decode(answer.body()).toString()
                : "init answered out of turn");
      }
    } catch (IOException e) {
      wire.close();
      throw Refusals.setupFailed(e.getMessage() == null ? e.toString() : e.getMessage());
    }
    return InitSandbox.watch(wire, limits, disk, output);
  }

  /** Init then ends every process of the sandbox, and exits. */
  @Override
  public void close() {
    wire.close();
  }
}
