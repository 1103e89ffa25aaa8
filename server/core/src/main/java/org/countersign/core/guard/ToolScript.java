package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.guard.ScriptTokens.Token;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.Unreadable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds the calls of {@code tools.NAME(…)} in the JavaScript that Codex's {@code exec} takes. Only
 * literals and constants are read; a value that is worked out is a gap.
 */
final class ToolScript {
  private static final int DEEPEST = 32;
  private static final Set<String> DYNAMIC = Set.of("eval", "Function", "globalThis", "import");
  private static final JsonNode GAP = Json.MAPPER.stringNode(Gaps.UNKNOWN);

  private final List<Token> tokens;
  private final List<Intent> intents = new ArrayList<>();
  private final Map<String, JsonNode> constants = new HashMap<>();
  private final Set<String> used = new HashSet<>();
  private int at;
  private int depth;
  private int reuses;

  private ToolScript(List<Token> tokens) {
    this.tokens = tokens;
  }

  static List<Intent> intents(String script) {
    try {
      ToolScript reader = new ToolScript(ScriptTokens.of(script));
      while (reader.at < reader.tokens.size()) {
        reader.pass();
      }
      return reader.intents;
    } catch (Unreadable e) {
      return List.of(new Intent.Meets(GuardRule.UNREADABLE), new Intent.Send(script));
    }
  }

  /** Passes one token, or the call or constant that it begins. */
  private void pass() {
    Token token = next();
    if (token.is("tools")) {
      call();
    } else if (token.is("const") && peek(1).is("=")) {
      String name = next().text();
      at++;
      JsonNode value = value();
      // The same name in another block: which of them is meant is not followed.
      constants.put(name, constants.containsKey(name) && !used.remove(name) ? GAP : value);
    } else if (!token.string() && DYNAMIC.contains(token.text())) {
      throw new Unreadable("It makes up code.");
    } else if (!token.string() && constants.getOrDefault(token.text(), GAP).isContainer()) {
      // It may be changed here.
      constants.put(token.text(), GAP);
    }
  }

  private void call() {
    String name = take(".") ? next().text() : "";
    if (name.isEmpty() || name.equals("exec") || !take("(")) {
      throw new Unreadable("A tool is not called by its name.");
    }
    JsonNode arguments = peek(0).is(")") ? Json.MAPPER.createObjectNode() : value();
    if (arguments.equals(GAP)) {
      throw new Unreadable("A tool's arguments are worked out.");
    }
    intents.addAll(Tools.intents(name, arguments));
  }

  private JsonNode value() {
    if (++depth > DEEPEST) {
      throw new Unreadable("It is nested too deeply.");
    }
    JsonNode value = literal();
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
    JsonNode value = constants.getOrDefault(name, GAP);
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
