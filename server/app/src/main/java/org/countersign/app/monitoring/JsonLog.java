package org.countersign.app.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/** Writes each log record as one line of JSON, with the ids of what its thread works on. */
public final class JsonLog extends Formatter {
  private static final int LARGEST_FILE = 10_000_000;
  private static final int FILES = 5;

  private static volatile boolean on;

  JsonLog() {}

  /** On the console if the process logs there, and otherwise in files beside the text log. */
  public static void start(Home home) {
    Logger root = Logger.getLogger("");
    try {
      Handler handler =
          Stream.of(root.getHandlers())
              .filter(ConsoleHandler.class::isInstance)
              .findFirst()
              .orElse(null);
      if (handler == null) {
        Path logs = Files.createDirectories(home.root().resolve("logs"));
        handler = new FileHandler(logs + "/server.%g.jsonl", LARGEST_FILE, FILES, true);
        root.addHandler(handler);
      }
      handler.setFormatter(new JsonLog());
      handler.setEncoding(UTF_8.name());
      handler.setLevel(Level.ALL);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    on = true;
  }

  static boolean isOn() {
    return on;
  }

  @Override
  public String format(LogRecord record) {
    Map<String, @Nullable Object> line = new LinkedHashMap<>();
    line.put("time", record.getInstant().toString());
    line.put("level", word(record.getLevel()));
    line.put("logger", record.getLoggerName());
    line.put("message", formatMessage(record));
    Work.current()
        .ifPresent(work -> {
          line.putAll(work.ids());
          line.put("trace_id", work.trace());
          line.put("span_id", work.span());
        });
    if (record.getThrown() != null) {
      StringWriter trace = new StringWriter();
      record.getThrown().printStackTrace(new PrintWriter(trace));
      line.put("exception", trace.toString());
    }
    return Json.write(line) + "\n";
  }

  private static String word(Level level) {
    int value = level.intValue();
    if (value >= Level.WARNING.intValue()) {
      return value >= Level.SEVERE.intValue() ? "error" : "warning";
    }
    return value >= Level.INFO.intValue() ? "info" : "debug";
  }
}
