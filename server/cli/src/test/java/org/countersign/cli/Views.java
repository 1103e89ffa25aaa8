package org.countersign.cli;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.countersign.core.task.StepView;
import tools.jackson.databind.node.ObjectNode;

/** What a server says of the task T-1 of the team shop. */
public final class Views {
  public static final String TASK = "/teams/shop/tasks/T-1";
  public static final CommitId HEAD = new CommitId("a".repeat(40));
  public static final CommitId EARLIER = new CommitId("b".repeat(40));
  public static final UUID RUN = new UUID(0, 1);

  private Views() {}

  public static ObjectNode task(String state) {
    return Json.MAPPER
        .readTree(
            """
            {"id": "T-1", "team": "shop", "repository": "app", "objective": "Page the list.",
             "class": "standard", "brief": "", "state": "%s", "step": "work", "reason": "Because.",
             "head": "%s", "flags": [], "reviews": [], "runs": [], "actions": [], "waivers": [],
             "submitted_by": "first", "created_at": "2026-01-01T00:00:00Z",
             "updated_at": "2026-01-01T00:00:00Z"}
            """
                .formatted(state, HEAD))
        .asObject();
  }

  public static RunView gateRun() {
    return new RunView(
        RUN,
        RunView.Kind.GATE,
        null,
        null,
        null,
        HEAD,
        RunView.Status.FAILED,
        1,
        "",
        List.of("No memory limit is held."),
        List.of(
            new RunView.Host("files.test:443", false, "Not listed.", 2, 0, 0),
            new RunView.Host("portal.test:443", true, "Listed.", 1, 812, 20_480)),
        0,
        Instant.EPOCH,
        null);
  }

  public static Map<String, List<StepView>> steps(String... texts) {
    return Map.of(
        "steps",
        IntStream.range(0, texts.length)
            .mapToObj(index -> new StepView(index, "step", "server", texts[index], Instant.EPOCH))
            .toList());
  }

  public static LogPage log(long next, String... texts) {
    return new LogPage(Stream.of(texts).map(text -> new LogPage.Chunk(RUN, text)).toList(), next);
  }
}
