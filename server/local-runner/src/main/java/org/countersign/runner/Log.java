package org.countersign.runner;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Output;

/** Passes a run's two streams on, a chunk at a time, up to the limit that they share. */
public final class Log {
  private final Output output;
  private final long limit;
  private final BiConsumer<Ending.Kind, String> end;
  private long written;
  private boolean closed;

  public Log(Output output, long limit, BiConsumer<Ending.Kind, String> end) {
    this.output = output;
    this.limit = limit;
    this.end = end;
  }

  /** Returns when the stream ends. */
  void pump(Output.Stream stream, InputStream source) {
    byte[] buffer = new byte[32_768];
    try (source) {
      for (int count = source.read(buffer); count >= 0; count = source.read(buffer)) {
        pass(stream, buffer, count);
      }
    } catch (IOException e) {
      end.accept(Ending.Kind.STOPPED, "The run's output could not be read: " + e.getMessage());
    }
  }

  /** Takes the first bytes of the buffer, which the caller may use again. */
  public synchronized void pass(Output.Stream stream, byte[] buffer, int count) {
    if (closed) {
      return;
    }
    int taken = (int) Math.min(count, limit - written);
    written += taken;
    if (taken < count) {
      closed = true;
      end.accept(Ending.Kind.LOG_LIMIT, "The run printed more than " + Amounts.bytes(limit) + ".");
    }
    try {
      if (taken > 0) {
        output.write(stream, Arrays.copyOf(buffer, taken));
      }
    } catch (RuntimeException e) {
      closed = true;
      end.accept(Ending.Kind.STOPPED, "The run's output could not be stored: " + e.getMessage());
    }
  }
}
