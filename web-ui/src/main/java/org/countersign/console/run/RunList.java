package org.countersign.console.run;

import com.vaadin.flow.component.html.Div;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.jspecify.annotations.Nullable;

/** Runs in the order of their start, each with its log as it grows. */
public final class RunList extends Div {
  private static final long serialVersionUID = 1L;
  private static final int PAGES_AN_UPDATE = 20;

  private final LongFunction<LogPage> logs;
  private final String wholeLog;
  private final Map<UUID, RunPanel> panels = new HashMap<>();
  private final @Nullable Function<UUID, LaunchView> launches;
  private long read;

  /**
   * Starts empty.
   *
   * @param logs reads the page of output after a position
   * @param wholeLog a sentence on where to find a log that is too long to show
   */
  public RunList(LongFunction<LogPage> logs, String wholeLog) {
    this(logs, wholeLog, null);
  }

  /** {@code launches} reads what a run was started with. */
  public RunList(
      LongFunction<LogPage> logs, String wholeLog, @Nullable Function<UUID, LaunchView> launches) {
    this.launches = launches;
    this.logs = logs;
    this.wholeLog = wholeLog;
    addClassNames("stack", "tight", "runs");
  }

  /** Returns whether all output so far has been read. A long log takes several calls. */
  public boolean show(List<RunView> runs) {
    for (RunView run : runs) {
      RunPanel panel = panel(run.id());
      panel.show(run);
      if (panel.fold().getParent().isEmpty()) {
        add(panel.fold());
        boolean lastAndUnwell =
            run.equals(runs.getLast()) && run.status() != RunView.Status.SUCCEEDED;
        if (run.status() == RunView.Status.RUNNING || lastAndUnwell) {
          panel.fold().unfold();
        }
      }
    }
    setVisible(!runs.isEmpty());
    return readLogs();
  }

  private boolean readLogs() {
    for (int pages = 0; pages < PAGES_AN_UPDATE; pages++) {
      LogPage page = logs.apply(read);
      if (page.chunks().isEmpty()) {
        return true;
      }
      page.chunks().stream()
          .collect(
              Collectors.groupingBy(
                  LogPage.Chunk::run,
                  Collectors.mapping(LogPage.Chunk::text, Collectors.joining())))
          .forEach((run, output) -> panel(run).log().append(output));
      read = page.next();
    }
    return false;
  }

  // Output can arrive before its run is listed.
  private RunPanel panel(UUID run) {
    return panels.computeIfAbsent(
        run,
        id ->
            new RunPanel(
                wholeLog,
                () -> launches == null ? new Div() : LaunchFold.of(() -> launches.apply(id))));
  }
}
