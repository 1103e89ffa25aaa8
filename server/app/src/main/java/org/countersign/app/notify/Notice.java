package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.language.Languages;
import org.countersign.core.Json;
import org.countersign.core.language.Catalogue;
import org.countersign.core.language.Language;
import org.countersign.core.request.InboxItem.Need;
import org.jspecify.annotations.Nullable;

/**
 * What one delivery says: what waits and where. It has none of the team's texts, which may be of a
 * data class that must not leave, and which no erasure could fetch back.
 *
 * @param need null for a test
 */
record Notice(
    UUID id,
    Instant at,
    String organisation,
    @Nullable Need need,
    String team,
    String item,
    @Nullable URI console) {
  String subject(Catalogue words) {
    return switch (need) {
      case null -> words.say("This is a test of Countersign's notifications.");
      case APPROVE_TASK ->
          words.say("The task %s of the team %s is ready for approval.", item, team);
      case ANSWER_TASK -> words.say("The task %s of the team %s has a question.", item, team);
      case CHOOSE_OPTION ->
          words.say("The decision %s of the team %s waits for a choice.", item, team);
      case DECIDE_CALL ->
          words.say(
              "The task %s of the team %s has a tool call that waits for a decision.", item, team);
      case DECIDE_GOAL -> words.say("The goal %s of the team %s waits for a decision.", item, team);
      case UNBLOCK_TASK ->
          words.say("The task %s of the team %s has stopped and needs a person.", item, team);
      case DECIDE_REQUEST ->
          words.say("The request %s of the team %s waits for a decision.", item, team);
      case VERIFY_CONDITION ->
          words.say("The request %s of the team %s has a condition to verify.", item, team);
      case RESUME_MAILBOX ->
          words.say("The mailbox with %s of the team %s is stopped.", item, team);
      case SEE_SCHEDULE ->
          words.say("The schedule %s of the team %s needs your attention.", item, team);
      case CONFIRM_MEMORY ->
          words.say("The proposal %s of the team %s waits for a decision.", item, team);
      case CONFIRM_DRAFT ->
          words.say("An issue has become the draft %s of the team %s.", item, team);
      case APPLY_ENVELOPE ->
          words.say("The envelope %s of the team %s is held in quarantine.", item, team);
      case ANSWER_PEER ->
          words.say("The envelope %s of the team %s waits for an answer.", item, team);
      case SETTLE_FORK ->
          words.say("A ledger has forked: see the peer %s of the team %s.", item, team);
      case RETRACT_HALT ->
          words.say("The halt %s of the team %s holds until it is retracted.", item, team);
    };
  }

  String letter(Catalogue words) {
    return String.join(
        "\n\n",
        subject(words),
        link()
            .orElseGet(() ->
                need == null
                    ? words.say("Mail reaches you.")
                    : words.say("You find it in your inbox in the console.")),
        "-- \n"
            + words.say(
                "You get this mail from the organisation %s. To end it, remove your address under Notifications in the console.",
                organisation)
            + "\n");
  }

  /** {@code text} is what the incoming webhooks of chat programs show. */
  String event() {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("organisation", organisation);
    if (need != null) {
      data.put("team", team);
      data.put("id", item);
      data.put("need", need.word());
    }
    link().ifPresent(link -> data.put("url", link));
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("type", need == null ? "test" : "waiting");
    event.put("timestamp", at);
    event.put(
        "text", subject(Languages.of(Language.EN)) + link().map(link -> " " + link).orElse(""));
    event.put("data", data);
    return Json.write(event);
  }

  private Optional<String> link() {
    String board = "/teams/" + URLEncoder.encode(team, UTF_8);
    String path =
        switch (need) {
          case null -> "/notifications";
          case APPROVE_TASK, ANSWER_TASK, DECIDE_CALL, UNBLOCK_TASK -> board + "/tasks/" + item;
          case DECIDE_REQUEST, VERIFY_CONDITION -> board + "/requests/" + item;
          case CHOOSE_OPTION -> board + "/decisions/" + item;
          case SEE_SCHEDULE -> board + "/schedule";
          case RESUME_MAILBOX -> board + "/outbox";
          case DECIDE_GOAL -> board + "/goals/" + item;
          case CONFIRM_MEMORY -> board + "/knowledge";
          case CONFIRM_DRAFT -> board + "/settings/issues";
          case SETTLE_FORK -> board + "/peers/" + item;
          case RETRACT_HALT -> board + "/halts";
          case APPLY_ENVELOPE -> board + "/quarantine/" + item;
          case ANSWER_PEER -> board + "/threads/" + item;
        };
    return Optional.ofNullable(console).map(root -> root + path);
  }
}
