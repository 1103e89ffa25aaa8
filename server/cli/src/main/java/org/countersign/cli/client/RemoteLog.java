package org.countersign.cli.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.jspecify.annotations.Nullable;

/** The log of a task or of a repository check, read onward from where it last ended. */
public final class RemoteLog {
  /** Dropped, since build tools write many of them and spelt out they bury the text. */
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]{0,32}m");

  private final ApiClient api;
  private final String owner;
  private final Map<UUID, String> titles = new HashMap<>();
  private long next;
  private @Nullable UUID currentRun;
  private boolean atLineStart = true;

  /** {@code owner} is the API path of the task or the check. */
  public RemoteLog(ApiClient api, String owner) {
    this.api = api;
    this.owner = owner;
  }

  public long next() {
    return next;
  }

  /** Hands over all that is new, and tells whether there was any. */
  public boolean drain(Consumer<LogPage.Chunk> reader) {
    long start = next;
    while (true) {
      LogPage page = api.get(owner + "/logs?after=" + next, LogPage.class);
      if (page.chunks().isEmpty() || page.next() <= next) {
        return next > start;
      }
      if (!page.chunks().stream().map(LogPage.Chunk::run).allMatch(titles::containsKey)) {
        api.get(owner, Owner.class)
            .runs()
            .forEach(run -> titles.put(run.id(), RunReport.title(run)));
      }
      page.chunks().forEach(reader);
      next = page.next();
    }
  }

  /** The chunk's text, under a heading if it starts another run. */
  public String headed(LogPage.Chunk chunk) {
    String heading = "";
    if (!chunk.run().equals(currentRun)) {
      heading = "%s== %s ==\n".formatted(lineEnd(), titles.getOrDefault(chunk.run(), "run"));
      currentRun = chunk.run();
    }
    String text = heading + COLOUR.matcher(chunk.text()).replaceAll("").replace("\r\n", "\n");
    atLineStart = text.isEmpty() ? atLineStart : text.endsWith("\n");
    return text;
  }

  /** What ends the last line, if the run left it open. */
  public String lineEnd() {
    return atLineStart ? "" : "\n";
  }

  private record Owner(List<RunView> runs) {}
}
