package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.guard.ScriptTokens.Token;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.Unreadable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds the calls of {@code tools.NAME(…)} in the JavaScript that Codex's {@code exec} takes. Only
 * literals, constants and loops over them are read; a value that is worked out is a gap.
 */
final class ToolScript {
  private static final int DEEPEST = 32;
  private static final int MOST_ROUNDS = 64;
  private static final int MOST_CHARACTERS = 2 << 20;
  private static final Set<String> DYNAMIC = Set.of("eval", "Function", "globalThis", "import");
  private static final JsonNode GAP = Json.MAPPER.stringNode(Gaps.UNKNOWN);

  private final List<Token> tokens;
  private final List<Intent> intents = new ArrayList<>();
  private final Map<String, JsonNode> constants = new HashMap<>();
  private final Set<String> used = new HashSet<>();

  /** What a loop gives its function, by the position of the parameter. */
  private final Map<Integer, Parameter> parameters = new HashMap<>();

  /** Where each loop's variable goes out of scope. */
  private final Map<String, Integer> ends = new HashMap<>();

  /** The script is read once for each combination of its loops' items. */
  private final int round;

  private final int mostRounds;
  private int rounds = 1;
  private int loops;
  private int at;
  private int depth;
  private int reuses;

  /** {@code function} is the position at which its function begins. */
  private record Parameter(JsonNode item, int function) {}

  private ToolScript(List<Token> tokens, int round, int mostRounds) {
    this.tokens = tokens;
    this.round = round;
    this.mostRounds = mostRounds;
  }

  static List<Intent> intents(String script) {
    try {
      List<Token> tokens = ScriptTokens.of(script);
      int mostRounds = Math.clamp(MOST_CHARACTERS / (script.length() + 1), 1, MOST_ROUNDS);
      Set<Intent> intents = new LinkedHashSet<>();
      for (int round = 0, rounds = 1; round < rounds; round++) {
        ToolScript reader = new ToolScript(tokens, round, mostRounds);
        while (reader.at < tokens.size()) {
          reader.pass();
        }
        intents.addAll(reader.intents);
        rounds = Math.max(rounds, reader.rounds);
      }
      return List.copyOf(intents);
    } catch (Unreadable e) {
      return List.of(new Intent.Meets(GuardRule.UNREADABLE), new Intent.Send(script));
    }
  }

  /** Passes one token, or the call or constant that it begins. */
  private void pass() {
    Parameter parameter = parameters.get(at);
    Token token = next();
    if (token.is("tools")) {
      call();
    } else if (token.is("const") && peek(1).is("=")) {
      String name = next().text();
      at++;
      JsonNode value = value();
      // The same name in another block: which of them is meant is not followed.
      constants.put(name, constants.containsKey(name) && !used.remove(name) ? GAP : value);
      ends.remove(name);
    } else if (!token.string() && DYNAMIC.contains(token.text())) {
      throw new Unreadable("It makes up code.");
    } else if (token.is("const") && peek(1).is("of")) {
      String name = next().text();
      at++;
      JsonNode item = itemOf(value());
      bind(name, item, at + 1);
    } else if (parameter != null) {
      bind(token.text(), parameter.item(), parameter.function());
    } else if (token.is("(") && peek(0).is("[") && peek(1).string()) {
      var _ = value();
    } else {
      JsonNode named = token.string() || wasMember() ? GAP : known(token.text());
      boolean assigned =
          (peek(0).is("=") && !peek(1).is("=")) || (peek(0).is("+") && peek(1).is("="));
      if (!mapsOver(named) && (named.isContainer() || (assigned && !named.equals(GAP)))) {
        // It may be changed here.
        constants.put(token.text(), GAP);
      }
    }
  }

  /** Whether the last token came after a dot, and not after a spread's three. */
  private boolean wasMember() {
    return at > 2 && peek(-2).is(".") && !peek(-3).is(".");
  }

  /** Whether {@code .map(item => …} or the like comes next. If so, its parameter is an item. */
  private boolean mapsOver(JsonNode list) {
    if (!peek(0).is(".") || !(peek(1).is("map") || peek(1).is("forEach")) || !peek(2).is("(")) {
      return false;
    }
    int ahead = peek(3).is("async") ? 4 : 3;
    boolean enclosed = peek(ahead).is("(");
    ahead += enclosed ? 1 : 0;
    boolean declared = peek(ahead + 1).isAnyOf(enclosed ? ",)" : "=");
    if (declared) {
      parameters.computeIfAbsent(at + ahead, _ -> new Parameter(itemOf(list), at + 3));
    }
    return declared;
  }

  private JsonNode itemOf(JsonNode list) {
    if (!list.isArray()
        || list.isEmpty()
        || (long) rounds * list.size() > mostRounds
        || ++loops > MOST_ROUNDS) {
      return GAP;
    }
    JsonNode item = list.get(round / rounds % list.size());
    rounds *= list.size();
    // A loop over it would differ in length from round to round.
    return item.isArray() ? GAP : item;
  }

  private void bind(String name, JsonNode item, int body) {
    constants.put(name, item);
    ends.put(name, item.equals(GAP) ? body : endOfStatement(body));
    used.remove(name);
  }

  private int endOfStatement(int start) {
    int end = start;
    for (int open = 0; end < tokens.size(); end++) {
      Token token = tokens.get(end);
      boolean newLine = token.onNewLine() && end > start && !tokens.get(end - 1).is(">");
      if (open == 0 && (newLine || token.isAnyOf(";)]}"))) {
        break;
      }
      open += token.isAnyOf("([{") ? 1 : token.isAnyOf(")]}") ? -1 : 0;
      if (open == 0 && token.is("}")) {
        break;
      }
    }
    return end;
  }

  private JsonNode known(String name) {
    return at > ends.getOrDefault(name, at) ? GAP : constants.getOrDefault(name, GAP);
  }

  private void call() {
    String name = take(".") ? next().text() : "";
    if (name.isEmpty() || name.equals("exec") || !take("(")) {
      throw new Unreadable("A tool is not called by its name.");
    }
    JsonNode arguments = peek(0).is(")") ? Json.MAPPER.createObjectNode() : value();
    if (arguments.equals(GAP) && name.startsWith("mcp__")) {
      intents.add(new Intent.Foreign(name, List.of(new Intent.Meets(GuardRule.UNREADABLE))));
      return;
    }
    if (arguments.equals(GAP)) {
      throw new Unreadable("A tool's arguments are worked out.");
    }
    intents.addAll(Tools.intents(name, arguments));
  }

  private JsonNode value() {
    if (++depth > DEEPEST) {
      throw new Unreadable("It is nested too deeply.");
    }
    JsonNode value = joined(literal());
    var _ = mapsOver(value);
    if (peek(0).is("+") && value.isString()) {
      StringBuilder text = new StringBuilder(value.stringValue());
      while (take("+")) {
        text.append(literal().stringValue(Gaps.UNKNOWN));
      }
      value = Json.MAPPER.stringNode(text.toString());
    }
    if (!endsValue(peek(0)) && !peek(0).onNewLine()) {
      value = GAP;
      skipExpression();
    }
    depth--;
    return value;
  }

  /** Takes a {@code .join("…")} after a list. */
  private JsonNode joined(JsonNode list) {
    if (!list.isArray()
        || !(peek(0).is(".") && peek(1).is("join") && peek(2).is("("))
        || !(peek(3).string() && peek(3).text().length() < 8 && peek(4).is(")"))) {
      return list;
    }
    String between = peek(3).text();
    at += 5;
    return Json.MAPPER.stringNode(
        list.valueStream()
            .map(item -> item.stringValue(Gaps.UNKNOWN))
            .collect(Collectors.joining(between)));
  }

  private JsonNode literal() {
    Token token = peek(0);
    if (token.string()) {
      return Json.MAPPER.stringNode(next().text());
    }
    if (take("{")) {
      return object();
    }
    if (take("[")) {
      ArrayNode items = Json.MAPPER.createArrayNode();
      while (!take("]")) {
        items.add(value());
        endItem("]");
      }
      return items;
    }
    if (token.is("true") || token.is("false")) {
      return Json.MAPPER.booleanNode(next().is("true"));
    }
    if (constants.containsKey(token.text())) {
      return constant(next().text());
    }
    skipExpression();
    return GAP;
  }

  private JsonNode object() {
    ObjectNode members = Json.MAPPER.createObjectNode();
    boolean known = true;
    while (!take("}")) {
      if (peek(0).is(".") || peek(0).is("[") || peek(1).is("(")) {
        known = false;
        skipExpression();
      } else {
        String name = next().text();
        members.set(name, take(":") ? value() : constant(name));
      }
      endItem("}");
    }
    return known ? members : GAP;
  }

  private JsonNode constant(String name) {
    JsonNode value = known(name);
    // Each use is judged anew, and a constant may be made of others.
    if (!value.equals(GAP) && !used.add(name) && ++reuses > 8) {
      return GAP;
    }
    return value;
  }

  private void endItem(String closing) {
    if (!take(",") && !peek(0).is(closing)) {
      throw new Unreadable("A list is malformed.");
    }
  }

  private void skipExpression() {
    int start = at;
    for (int open = 0; at < tokens.size(); ) {
      Token token = peek(0);
      if (open == 0 && (endsValue(token) || (token.onNewLine() && at > start))) {
        return;
      }
      if (token.is("tools")) {
        at++;
        call();
        open++;
      } else {
        open += token.isAnyOf("([{") ? 1 : token.isAnyOf(")]}") ? -1 : 0;
        pass();
      }
    }
  }

  private static boolean endsValue(Token token) {
    return token.isAnyOf(",;)]}");
  }

  private boolean take(String text) {
    boolean there = at < tokens.size() && peek(0).is(text);
    at += there ? 1 : 0;
    return there;
  }

  private Token peek(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead) : new Token(";", false, true);
  }

  private Token next() {
    if (at >= tokens.size()) {
      throw new Unreadable("It ends too early.");
    }
    return tokens.get(at++);
  }
}
