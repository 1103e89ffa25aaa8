package org.countersign.gateway;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.gateway.CallFinder.Turn;
import org.countersign.gateway.Ruling.Denied;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tool calls of Chat Completions. Their pieces may come in any order until the stream ends. */
final class ChatCalls implements CallFinder {
  private static final String LIST = "tool_calls";

  /** The older form, with one call and no id. */
  private static final String SINGLE = "function_call";

  private final Calls calls;
  private final Map<Slot, PendingCall> bySlot = new HashMap<>();
  private final Map<Integer, PendingCall> newest = new HashMap<>();
  private final Set<Integer> unfinished = new HashSet<>();

  private record Slot(int choice, int index) {}

  /** Where an event holds a piece. The entry is negative for the older form. */
  private record Place(int choice, String member, int entry) {
    ObjectNode clearedIn(Event event) {
      ObjectNode json = (ObjectNode) event.edit().get("choices").get(choice);
      // They spell the call out token by token.
      json.remove("logprobs");
      JsonNode message = json.get(member);
      return (ObjectNode) (entry < 0 ? message.get(SINGLE) : message.get(LIST).get(entry));
    }
  }

  ChatCalls(Calls calls) {
    this.calls = calls;
  }

  @Override
  public Turn read(Event event, ObjectNode data) throws Unreadable {
    boolean found = readChoices(event, data, "delta");
    boolean failed = data.hasNonNull("error");
    if ((found && failed)
        || data.path("choices")
            .valueStream()
            .anyMatch(choice -> hasCalls(choice.path("message")))) {
      throw new Unreadable("it holds a tool call where none belongs");
    }
    return failed ? Turn.FAILURE : found ? Turn.CALL : Turn.NOTHING;
  }

  @Override
  public void readPlain(Event answer, ObjectNode data) throws Unreadable {
    var _ = readChoices(answer, data, "message");
    var _ = end();
  }

  @Override
  public boolean end() {
    calls.stream().forEach(PendingCall::complete);
    return unfinished.isEmpty();
  }

  private static boolean hasCalls(JsonNode message) {
    return !message.path(LIST).isEmpty() || !message.path(SINGLE).isEmpty();
  }

  private boolean readChoices(Event event, ObjectNode data, String member) throws Unreadable {
    boolean found = false;
    boolean whole = member.equals("message");
    List<JsonNode> choices = listed(data.path("choices"));
    for (int i = 0; i < choices.size(); i++) {
      JsonNode message = choices.get(i).path(member);
      int choice = whole ? i : Math.max(0, Exact.position(choices.get(i), "index"));
      if (!message.path(SINGLE).isEmpty()) {
        readPiece(event, new Place(i, member, -1), new Slot(choice, -2), message.get(SINGLE));
      }
      List<JsonNode> entries = listed(message.path(LIST));
      for (int entry = 0; entry < entries.size(); entry++) {
        Slot slot = new Slot(choice, whole ? entry : Exact.position(entries.get(entry), "index"));
        readPiece(event, new Place(i, member, entry), slot, entries.get(entry));
      }
      found |= hasCalls(message);
      finish(choice, Exact.text(choices.get(i), "finish_reason"));
    }
    return found;
  }

  private void finish(int choice, String reason) throws Unreadable {
    if (!reason.isEmpty()) {
      unfinished.remove(choice);
    }
    PendingCall last = newest.get(choice);
    if (last != null && (reason.equals("length") || reason.equals("content_filter"))) {
      last.spoil(Denials.CUT);
    }
  }

  private void readPiece(Event event, Place place, Slot slot, JsonNode piece) throws Unreadable {
    if (!piece.isObject()) {
      throw new Unreadable("it holds a tool call that is no object");
    }
    boolean custom = piece.hasNonNull("custom");
    JsonNode body = place.entry() < 0 ? piece : piece.path(custom ? "custom" : "function");
    String id = Exact.text(piece, "id");
    String name = Exact.text(body, "name");
    PendingCall known = bySlot.get(slot);
    // Some servers give no index, or the same one, and tell whole calls apart by their ids.
    boolean first =
        known == null
            || (!name.isEmpty() && !id.isEmpty() && !id.equals(known.id()) && known.hasPieces());
    PendingCall call = known == null || first ? calls.begin(id, name, custom) : known;
    bySlot.put(slot, call);
    newest.put(slot.choice(), call);
    unfinished.add(slot.choice());
    call.append(CallFinder.arguments(body.path(custom ? "input" : "arguments")));
    if (!Set.of("", "function", "custom").contains(Exact.text(piece, "type"))) {
      call.spoil(Denials.UNKNOWN_KIND);
    }
    call.named(name);
    if ((custom && piece.hasNonNull("function"))
        || (body.isObject() && custom != call.isFreeForm())) {
      call.spoil(Denials.UNREADABLE);
    }
    call.ifDenied(denied -> replace(place.clearedIn(event), place, call, first ? denied : null));
  }

  /** The first piece becomes all of the replacement, and the others become empty. */
  private static void replace(
      ObjectNode piece, Place place, PendingCall call, @Nullable Denied denied) {
    // extra_content holds a signature that some providers want back.
    piece.retain("index", "extra_content");
    if (denied != null && place.entry() >= 0) {
      piece.put("id", call.id()).put("type", "function");
    }
    ObjectNode function = place.entry() < 0 ? piece : piece.putObject("function");
    if (denied != null) {
      function.put("name", Denials.name(denied));
    }
    function.put("arguments", denied == null ? "" : Denials.arguments(denied).toString());
  }

  private static List<JsonNode> listed(JsonNode list) throws Unreadable {
    if (!list.isArray() && !list.isMissingNode() && !list.isNull()) {
      throw new Unreadable("its choices or tool calls are no list");
    }
    return list.valueStream().toList();
  }

  @Override
  public String heartbeat() {
    return ": keepalive\n\n";
  }

  @Override
  public String numbering() {
    return "";
  }
}
