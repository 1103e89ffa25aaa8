package org.countersign.cli.post;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Output;
import org.countersign.core.post.CarriedFile;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;
import org.countersign.core.text.Printable;

/** The post, for a terminal. */
final class PostReport {
  private PostReport() {}

  static void outbox(Output output, OutboxView view, String server) {
    output.table(
        List.of("ID", "TO", "KIND", "STATE", "QUEUED", "REMARK"),
        view.envelopes().stream()
            .map(each ->
                List.of(
                    each.name(),
                    each.peer(),
                    each.kind().word(),
                    each.state().word(),
                    time(each.queuedAt()),
                    Printable.clip(Objects.requireNonNullElse(each.remark(), ""), 100)))
            .toList(),
        "The team has sent nothing.");
    output.section("Ways", view.ways().stream().map(PostReport::way).toList());
    output.section(
        "Refused",
        view.refusals().stream()
            .map(each ->
                "%s, %d× by %s from %s, last at %s: %s"
                    .formatted(
                        each.code(),
                        each.times(),
                        each.way().word(),
                        Objects.requireNonNullElse(each.peer(), "an unknown sender"),
                        time(each.lastAt()),
                        each.lastReason()))
            .toList());
    output.section(
        "The team's inbox",
        Stream.ofNullable(view.inboxPath()).map(path -> server + path).toList());
  }

  private static String way(OutboxView.PeerWay way) {
    List<String> lines = new ArrayList<>();
    lines.add("%s: by %s, %d waiting".formatted(way.peer(), way.way().word(), way.waiting()));
    if (way.problem() != null) {
      lines.add(way.problem());
    }
    way.stopped()
        .forEach(ref ->
            lines.add(
                "%s Find out why, then run `countersign envelope resume %s`."
                    .formatted(ref.reason(), way.peer())));
    return String.join("\n", lines);
  }

  static void pulled(Output output, Pulled pulled) {
    if (pulled.peers().isEmpty()) {
      output.line(
          "There is no peer with a mailbox or an inbox. Files go with `envelope export` and `envelope import`.");
    }
    for (Pulled.FromPeer each : pulled.peers()) {
      tally(output, each.peer(), each.arrived());
      output.section("Problem", Stream.ofNullable(each.problem()).toList());
    }
  }

  static void tally(Output output, String source, Tally tally) {
    output.line(
        "%s: %d held, %d handled by the server, %d already here, %d refused."
            .formatted(
                source, tally.held().size(), tally.handled(), tally.doubled(), tally.refused()));
    output.section(
        "Refused",
        tally.refusals().stream()
            .map(each -> "envelope %d, %s: %s".formatted(each.line(), each.code(), each.reason()))
            .toList());
    output.commands(
        tally.held().stream().limit(3).map(name -> "countersign envelope show " + name).toList());
  }

  static void exported(Output output, CarriedFile file, String name) {
    output.line(
        file.envelopes() == 0
            ? "Nothing is outstanding for %s, so no file was written.".formatted(file.peer())
            : "Wrote %s for %s. Envelopes and receipts in it: %d."
                .formatted(name, file.peer(), file.envelopes()));
    if (file.more()) {
      output.line("More is waiting. Export again, into another file.");
    }
  }

  private static String time(Instant at) {
    return at.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
