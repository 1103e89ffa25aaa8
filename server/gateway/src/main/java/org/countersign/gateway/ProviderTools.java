package org.countersign.gateway;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes out of one request every tool that is not known to run in the sandbox. */
final class ProviderTools {
  private static final Pattern MESSAGES_TOOLS =
      Pattern.compile("|custom|(bash|text_editor|computer|memory)_[0-9]{8}");
  private static final Pattern RESPONSES_TOOLS =
      Pattern.compile("function|custom|namespace|local_shell|apply_patch|computer(_use_preview)?");
  private static final Pattern CHAT_TOOLS = Pattern.compile("|function|custom");
  private static final Pattern WEB_SEARCH = Pattern.compile("web_search(_preview)?(_[0-9_]+)?");
  private static final Pattern PLAIN_TYPE = Pattern.compile("[a-z0-9_]{1,60}");

  /** Members that turn a tool on without declaring it, at the providers and their imitators. */
  private static final List<String> SWITCHES =
      List.of("mcp_servers", "container", "plugins", "data_sources");

  private static final List<String> SEARCH_SWITCHES =
      List.of("web_search_options", "search_parameters", "enable_search");

  private final Endpoint endpoint;
  private final boolean webSearch;
  private final Set<String> removed = new TreeSet<>();
  private final Set<String> removedNames = new HashSet<>();

  private ProviderTools(Endpoint endpoint, boolean webSearch) {
    this.endpoint = endpoint;
    this.webSearch = webSearch;
  }

  /** Returns the types and members that were removed. If there are none, nothing was changed. */
  static List<String> remove(ObjectNode request, Endpoint endpoint, boolean webSearch) {
    ProviderTools tools = new ProviderTools(endpoint, webSearch);
    tools.clean(request);
    return List.copyOf(tools.removed);
  }

  private void clean(ObjectNode request) {
    SWITCHES.forEach(name -> switchOff(request, name));
    if (!webSearch) {
      SEARCH_SWITCHES.forEach(name -> switchOff(request, name));
    }
    // Items such as additional_tools and tool_search_output declare tools too.
    Stream.of("input", "messages")
        .flatMap(name -> Members.values(request, name).stream())
        .flatMap(JsonNode::valueStream)
        .forEach(item -> {
          filter(item);
          filterBlocks(item);
        });
    filter(request);
    if (!removed.isEmpty()) {
      mendChoice(request);
    }
  }

  private void switchOff(ObjectNode request, String name) {
    if (!Members.values(request, name).isEmpty()) {
      request.remove(Members.names(request, name));
      removed.add(name);
    }
  }

  private void filter(JsonNode holder) {
    for (JsonNode declared : Members.values(holder, "tools")) {
      if (declared instanceof ArrayNode tools) {
        List<JsonNode> kept = tools.valueStream().filter(this::keeps).toList();
        tools.removeAll().addAll(kept);
      } else if (holder instanceof ObjectNode object) {
        switchOff(object, "tools");
      }
    }
  }

  /** A tool_addition block defines a tool within a message. */
  private void filterBlocks(JsonNode message) {
    for (JsonNode content : Members.values(message, "content")) {
      if (content instanceof ArrayNode blocks) {
        List<JsonNode> kept =
            blocks.valueStream().filter(block -> definedBy(block).allMatch(this::keeps)).toList();
        blocks.removeAll().addAll(kept);
      }
    }
  }

  private static Stream<JsonNode> definedBy(JsonNode block) {
    return Members.values(block, "tool").stream()
        .flatMap(tool -> Members.values(tool, "definition").stream());
  }

  private boolean keeps(JsonNode tool) {
    String type = Members.word(tool, "type");
    if (tool.isObject()
        && (runsInSandbox(tool, type) || (webSearch && WEB_SEARCH.matcher(type).matches()))) {
      filter(tool);
      return true;
    }
    removed.add(PLAIN_TYPE.matcher(type).matches() ? type : "a tool of no known type");
    removedNames.add(Members.word(tool, "name"));
    return false;
  }

  private boolean runsInSandbox(JsonNode tool, String type) {
    return switch (endpoint) {
      case MESSAGES, COUNT_TOKENS -> MESSAGES_TOOLS.matcher(type).matches();
      case CHAT ->
          CHAT_TOOLS.matcher(type).matches() && (tool.has("function") || tool.has("custom"));
      case RESPONSES ->
          switch (type) {
            case "tool_search" -> Members.word(tool, "execution").equals("client");
            case "shell" ->
                Members.values(tool, "environment").stream()
                    .allMatch(place -> Members.word(place, "type").equals("local"));
            default -> RESPONSES_TOOLS.matcher(type).matches();
          };
    };
  }

  /** Providers refuse a choice of a tool that is gone, and some an empty list of tools. */
  private void mendChoice(ObjectNode request) {
    JsonNode choice = request.path("tool_choice");
    String name = Members.word(choice, "name");
    if (request.path("tools").isArray() && request.path("tools").isEmpty()) {
      request.remove(List.of("tools", "tool_choice", "parallel_tool_calls"));
    } else if (removed.contains(Members.word(choice, "type"))
        || (!name.isEmpty() && removedNames.contains(name))
        || choice
            .path("tools")
            .valueStream()
            .anyMatch(tool -> removed.contains(Members.word(tool, "type")))) {
      request.remove("tool_choice");
    }
  }
}
