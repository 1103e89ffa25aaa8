package org.countersign.gateway;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.gateway.CallFinder.Turn;
import org.countersign.gateway.Ruling.Denied;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The tool calls of OpenAI's Responses, where a stream holds each up to four times. */
final class ResponsesCalls implements CallFinder {
  private static final String ADDED = "response.output_item.added";
  private static final String DONE = "response.output_item.done";
  private static final String CUSTOM = "custom_tool_call";
  private static final String OUTPUT = "/response/output";

  /** A search has been run by the provider. */
  private static final Set<String> NO_CALL = Set.of("message", "reasoning", "web_search_call");

  private static final Pattern CONTENT =
      Pattern.compile("response\\.(output_text|content_part|reasoning|refusal|web_search_call).*");
  private static final Pattern ARGUMENTS =
      Pattern.compile("response\\.(\\w+_call_arguments|custom_tool_call_input)\\.(delta|done)");

  private final Calls calls;
  private final Map<String, PendingCall> byItem = new HashMap<>();
  private final Map<Integer, PendingCall> byIndex = new HashMap<>();

  /** A call as one item has it. The name is empty for a kind that is not known. */
  private record Item(String id, String name, String arguments, boolean freeForm) {
    static Item of(JsonNode item) {
      String type = Exact.text(item, "type");
      String id = Exact.text(item, item.hasNonNull("call_id") ? "call_id" : "id");
      String space = Exact.text(item, type.startsWith("mcp_") ? "server_label" : "namespace");
      String name = (space.isEmpty() ? "" : space + ".") + Exact.text(item, "name");
      return switch (type) {
        case "function_call", "mcp_call", "mcp_approval_request" ->
            new Item(id, name, CallFinder.arguments(item.path("arguments")), false);
        case CUSTOM -> new Item(id, name, CallFinder.arguments(item.path("input")), true);
        case "local_shell_call", "shell_call" -> builtIn(id, type, item.path("action"));
        case "apply_patch_call" -> builtIn(id, type, item.path("operation"));
        case "tool_search_call" -> builtIn(id, type, item.path("arguments"));
        case "computer_call" ->
            builtIn(id, type, ((ObjectNode) item).deepCopy().retain("action", "actions"));
        default -> new Item(id, "", "", false);
      };
    }

    private static Item builtIn(String id, String type, JsonNode arguments) {
      return new Item(id, type.replace("_call", ""), CallFinder.arguments(arguments), false);
    }
  }

  ResponsesCalls(Calls calls) {
    this.calls = calls;
  }

  @Override
  public Turn read(Event event, ObjectNode data) throws Unreadable {
    String type = Exact.text(data, "type");
    if (type.equals("error") || type.equals("response.failed")) {
      if (!data.at(OUTPUT).isEmpty()) {
        ((ObjectNode) event.edit().get("response")).putArray("output");
      }
      return Turn.FAILURE;
    }
    if (data.has("item")) {
      return isCall(data.get("item")) ? readItem(event, data, type) : Turn.CONTENT;
    }
    boolean copies = readOutput(event, data, data.has("response") ? OUTPUT : "/output");
    if (type.equals("response.completed") || type.equals("response.incomplete")) {
      return Turn.END;
    }
    if (copies) {
      return Turn.CALL;
    }
    return CONTENT.matcher(type).matches() ? Turn.CONTENT : readPiece(event, data, type);
  }

  @Override
  public void readPlain(Event answer, ObjectNode data) throws Unreadable {
    var _ = readOutput(answer, data, "/output");
  }

  private Turn readItem(Event event, ObjectNode data, String type) throws Unreadable {
    JsonNode json = data.get("item");
    Item item = Item.of(json);
    String itemId = Exact.text(json, "id");
    int index = Exact.position(data, "output_index");
    PendingCall call = type.equals(ADDED) ? null : find(itemId, index);
    if (call == null && !type.equals(ADDED)) {
      call =
          calls.stream()
              .filter(open -> !open.isComplete() && open.id().equals(item.id()))
              .findFirst()
              .orElse(null);
    }
    if (call == null || call.isComplete()) {
      call = begin(item);
      // llama.cpp gives an item no id, and its pieces the call's.
      byItem.put(itemId.isEmpty() ? item.id() : itemId, call);
      byIndex.put(index, call);
      replaceIfDenied(event, call, itemId, type.equals(ADDED));
    } else {
      call.ifDenied(_ -> event.drop());
    }
    if (type.equals(DONE)) {
      finish(call, item, json);
    } else if (json.path(item.freeForm() ? "input" : "arguments").isString()
        && !item.arguments().equals("{}")) {
      call.append(item.arguments());
    }
    return Turn.CALL;
  }

  private Turn readPiece(Event event, ObjectNode data, String type) throws Unreadable {
    PendingCall call = find(Exact.text(data, "item_id"), Exact.position(data, "output_index"));
    if (call == null) {
      if (CallFinder.mayBeCall(data)) {
        throw new Unreadable("it holds a piece of a tool call that has not begun");
      }
      return Turn.NOTHING;
    }
    if (ARGUMENTS.matcher(type).matches()) {
      if (type.endsWith(".delta")) {
        call.append(CallFinder.arguments(data.path("delta")));
      } else {
        call.state(CallFinder.arguments(data.path(call.isFreeForm() ? "input" : "arguments")));
      }
    }
    call.ifDenied(_ -> event.drop());
    return Turn.CALL;
  }

  /** Returns whether any of the items at that place is a call. */
  private boolean readOutput(Event event, ObjectNode data, String place) throws Unreadable {
    List<PendingCall> uncopied = new ArrayList<>(calls.stream().toList());
    boolean found = false;
    JsonNode output = data.at(place);
    for (int i = 0; output.isArray() && i < output.size(); i++) {
      JsonNode json = output.get(i);
      if (isCall(json)) {
        int position = i;
        String itemId = Exact.text(json, "id");
        PendingCall call = originalOf(json, uncopied);
        call.ifDenied(denied ->
            ((ArrayNode) event.edit().at(place)).set(position, replacement(call, itemId, denied)));
        found = true;
      }
    }
    return found;
  }

  /** A copy shares its call's ruling. One that differs from every call is judged by itself. */
  private PendingCall originalOf(JsonNode json, List<PendingCall> uncopied) throws Unreadable {
    Item item = Item.of(json);
    Predicate<PendingCall> sameId = call -> call.id().equals(item.id());
    Predicate<PendingCall> alike =
        call -> call.name().equals(item.name()) && call.has(item.arguments());
    Optional<PendingCall> original =
        uncopied.stream()
            .filter(sameId.and(alike.or(call -> call.isFlawed() || !call.isComplete())))
            .findFirst()
            .or(() -> uncopied.stream().filter(alike).findFirst());
    if (original.isPresent()) {
      PendingCall call = original.get();
      uncopied.remove(call);
      if (!call.isComplete() && !alike.test(call)) {
        call.spoil(Denials.CUT);
      }
      return call;
    }
    PendingCall call = begin(item);
    finish(call, item, json);
    return call;
  }

  private @Nullable PendingCall find(String itemId, int index) {
    PendingCall call = itemId.isEmpty() ? null : byItem.get(itemId);
    return call != null || index < 0 ? call : byIndex.get(index);
  }

  private static boolean isCall(JsonNode item) {
    return !NO_CALL.contains(Exact.text(item, "type")) && CallFinder.mayBeCall(item);
  }

  private PendingCall begin(Item item) throws Unreadable {
    PendingCall call = calls.begin(item.id(), item.name(), item.freeForm());
    if (item.name().isEmpty()) {
      call.spoil(Denials.UNKNOWN_KIND);
    }
    return call;
  }

  private static void finish(PendingCall call, Item item, JsonNode json) throws Unreadable {
    if (Exact.text(json, "status").equals("incomplete")) {
      call.spoil(Denials.CUT);
    }
    if (!call.name().equals(item.name()) || call.isFreeForm() != item.freeForm()) {
      call.spoil(Denials.UNREADABLE);
    }
    call.state(item.arguments());
    call.complete();
  }

  /** The call's first event becomes all of its replacement. */
  private static void replaceIfDenied(
      Event event, PendingCall call, String itemId, boolean announced) {
    call.ifDenied(denied -> {
      ObjectNode done = event.edit().retain("type", "sequence_number", "output_index");
      done.put("type", DONE).set("item", replacement(call, itemId, denied));
      if (announced) {
        event.replaceBy(done.deepCopy().put("type", ADDED), done);
      }
    });
  }

  private static ObjectNode replacement(PendingCall call, String itemId, Denied denied) {
    ObjectNode item = Json.MAPPER.createObjectNode();
    item.put("type", call.isFreeForm() ? CUSTOM : "function_call");
    if (!itemId.isEmpty()) {
      // The provider checks an id's prefix against the type when the item comes back.
      item.put("id", call.isFreeForm() ? itemId : itemId.replaceFirst("^[a-z]+_", "fc_"));
    }
    return item.put("call_id", call.id())
        .put("name", Denials.name(denied))
        .put(call.isFreeForm() ? "input" : "arguments", Denials.arguments(denied).toString())
        .put("status", "completed");
  }

  /** Codex does not count a comment. */
  @Override
  public String heartbeat() {
    return "event: keepalive\ndata: {\"type\":\"keepalive\"}\n\n";
  }

  @Override
  public String numbering() {
    return "output_index";
  }
}
