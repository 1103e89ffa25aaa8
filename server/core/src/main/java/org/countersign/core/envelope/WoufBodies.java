package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.BAD_BODY;
import static org.countersign.core.envelope.EnvelopeFault.NOT_FOR_WOUF;
import static org.countersign.core.envelope.EnvelopeFault.UNPRINTABLE;

import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WOUF's five kinds of content. */
final class WoufBodies {
  private static final Pattern TASK = Pattern.compile("\\w[\\w.-]{0,39}");
  private static final Pattern NO_TASK =
      Pattern.compile(".*\\.\\..*|.*\\.(lock)?|(?i:con|prn|aux|nul|com[1-9]|lpt[1-9])(\\..*)?");
  private static final Pattern PAGE = Pattern.compile("[a-z0-9][a-z0-9._-]{0,60}\\.md");
  private static final Pattern VERDICT =
      Pattern.compile("(ready [\\w./-]{1,100}|APPROVE) [0-9a-f]{7,40}|CHANGES|blocked .{1,100}");
  private static final int LONGEST_QUESTION = 408;

  /** What WOUF's event takes beside the question and its options. */
  private static final int EVENT_FRAME = 168;

  private WoufBodies() {}

  static ObjectNode write(Envelope envelope) {
    ObjectNode json = Bodies.write(envelope.body());
    if (envelope.body() instanceof Body.Brief brief) {
      json.without("text").put("brief", new WoufBrief(brief.text()).completed(brief.task()));
    } else if (envelope.body() instanceof Body.Answer answer) {
      json.without("task").put("text", WoufDecision.write(answer, envelope.header()));
    }
    List<String> carried = members(envelope.kind());
    for (String name : json.propertyNames()) {
      if (!carried.contains(name)) {
        throw NOT_FOR_WOUF.refusal("WOUF has no place for \"%s\".".formatted(name));
      }
    }
    return json;
  }

  static Body read(Kind kind, JsonNode json) {
    requireMembers(kind, json);
    return switch (kind) {
      case BRIEF -> brief(task(text(json, "task")), text(json, "brief"));
      case ANSWER -> WoufDecision.read(text(json, "text"));
      case KNOWLEDGE -> knowledge(json);
      case QUESTION -> question(json);
      case RESULT -> result(json);
      default -> throw lacks(kind);
    };
  }

  static String task(String id) {
    if (!TASK.matcher(id).matches() || NO_TASK.matcher(id).matches()) {
      throw BAD_BODY.refusal("For WOUF, a task has an id like T-41, of at most 40 characters.");
    }
    return id;
  }

  private static Body brief(String task, String text) {
    new WoufBrief(text).check(task);
    return new Body.Brief(task, text);
  }

  private static Body knowledge(JsonNode json) {
    if (!PAGE.matcher(text(json, "name")).matches()) {
      throw BAD_BODY.refusal(
          "For WOUF, knowledge has a name like orders-api.md, of at most 64 characters.");
    }
    return Bodies.read(Kind.KNOWLEDGE, json);
  }

  private static Body question(JsonNode json) {
    task(text(json, "task"));
    String question = text(json, "question");
    String options = text(json, "options");
    if (question.isBlank()) {
      throw Bodies.misshapen("question");
    }
    String whole = options.isBlank() ? question : question + "; options: " + options;
    WoufText.requireAtMost("options", WoufText.length(options), 500);
    WoufText.requireAtMost("question", WoufText.length(whole), LONGEST_QUESTION);
    WoufText.requireFitsEvent("question", whole, EVENT_FRAME);
    return Bodies.read(Kind.QUESTION, json);
  }

  private static Body result(JsonNode json) {
    task(text(json, "task"));
    if (!VERDICT.matcher(text(json, "verdict")).matches()) {
      throw BAD_BODY.refusal(
          "For WOUF, a verdict is `ready BRANCH COMMIT`, `APPROVE COMMIT`, `CHANGES`, or `blocked` with a reason of at most 100 characters.");
    }
    return Bodies.read(Kind.RESULT, json);
  }

  private static void requireMembers(Kind kind, JsonNode json) {
    List<String> names = members(kind);
    for (String name : names) {
      boolean markdown = name.equals("brief") || (kind == Kind.KNOWLEDGE && name.equals("text"));
      if (text(json, name).contains("\t") && !markdown) {
        throw UNPRINTABLE.refusal("WOUF takes a tab only in a brief and in knowledge.");
      }
    }
    if (json.size() > names.size()) {
      throw BAD_BODY.refusal("The content does not have the form of its kind.");
    }
  }

  private static List<String> members(Kind kind) {
    return switch (kind) {
      case BRIEF -> List.of("task", "brief");
      case RESULT -> List.of("task", "verdict");
      case QUESTION -> List.of("task", "question", "options");
      case ANSWER -> List.of("text");
      case KNOWLEDGE -> List.of("name", "text");
      default -> throw lacks(kind);
    };
  }

  private static String text(JsonNode json, String member) {
    if (!json.path(member).isString()) {
      throw Bodies.misshapen(member);
    }
    return json.path(member).stringValue();
  }

  private static Refusal lacks(Kind kind) {
    return NOT_FOR_WOUF.refusal("WOUF has no envelope of the kind %s.".formatted(kind.word()));
  }
}
