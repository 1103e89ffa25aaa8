package org.countersign.cli.chat;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.countersign.cli.Cli;
import org.countersign.cli.ServedTest;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LeadCommandTest extends ServedTest {
  private static final UUID ID = UUID.randomUUID();
  private static final String TURNS = "/teams/shop/lead/turns";

  @Test
  void theAnswerIsPrintedOnceAsItGrowsAndThenWhatWaits() {
    Card draft =
        new Card(
            Card.Kind.DRAFT, "D-1", List.of(), "open", true, "Page the list.", "", Instant.EPOCH);
    server
        .on("POST " + TURNS, turn(Turn.State.QUEUED, ""))
        .on(
            "GET " + TURNS + "/" + ID,
            turn(Turn.State.RUNNING, "It is"),
            turn(Turn.State.ANSWERED, "It is drafted."))
        .on(
            "GET /teams/shop/lead?conversation=" + ID,
            new ChatView("shop", "chief", ID, List.of(), List.of(draft), List.of()));

    Cli.Result result = cli.run("lead", "say", "--new", "Page", "the list.");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out())
        .startsWith("It is drafted.\n")
        .contains("D-1 (draft): Page the list.", "draft show D-1 --team shop");
    JsonNode sent = server.bodiesOf("POST " + TURNS).getFirst();
    assertThat(sent.path("message").asString()).isEqualTo("Page the list.");
    assertThat(sent.path("fresh").asBoolean()).isTrue();
  }

  private static Turn turn(Turn.State state, String reply) {
    return new Turn(
        ID,
        ID,
        state,
        "chief",
        "Page the list.",
        reply,
        "",
        List.of(),
        0,
        false,
        Instant.EPOCH,
        null);
  }
}
