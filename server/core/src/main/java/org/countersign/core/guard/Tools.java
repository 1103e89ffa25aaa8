package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.shell.PathText;
import org.countersign.core.shell.Program;
import org.countersign.core.shell.Trace;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Knows the tools of Claude Code, Codex and opencode, and says what a call of any tool asks for.
 */
final class Tools {
  private static final Set<String> COMMAND = Program.names("command commands cmd script");
  private static final Set<String> FOLDER = Program.names("workdir working_directory cwd");
  private static final Set<String> PATH =
      Program.names("file_path filePath path paths notebook_path dir_path file filename");
  private static final Set<String> OLD = Program.names("old_string oldString old_str");
  private static final Set<String> NEW =
      Program.names("new_string newString new_str content new_source file_text insert_text");

  /** Codex speaks to its subagents with these. Their own calls are judged like any other. */
  private static final Pattern SUBAGENTS =
      Pattern.compile("(collaboration|multi_agent_v\\d)(\\.|__)\\w++|spawn_agent|send_input");

  /** Control keys, or the answer to a prompt. */
  private static final Pattern KEYS = Pattern.compile("[ynqYN]?[\\p{Cntrl}\\s]*+");

  private static final Intent UNREADABLE = new Intent.Meets(GuardRule.UNREADABLE);

  private final JsonNode arguments;
  private final List<Intent> intents = new ArrayList<>();

  private Tools(JsonNode arguments) {
    this.arguments = arguments;
  }

  static List<Intent> intents(ToolCall call) {
    return intents(call.name(), arguments(call));
  }

  /** An object, or else one text. */
  static JsonNode arguments(ToolCall call) {
    try {
      JsonNode parsed = Json.MAPPER.readTree(call.arguments());
      if (parsed.isObject()) {
        return parsed;
      }
    } catch (JacksonException freeForm) {
      // Such as a patch, or a program.
    }
    return Json.MAPPER.stringNode(call.arguments());
  }

  static List<Intent> intents(String tool, JsonNode arguments) {
    Tools tools = new Tools(arguments);
    tools.read(tool.toLowerCase(Locale.ROOT).replaceFirst("^(functions|container)\\.", ""));
    return tools.intents;
  }

  /** Each text of the arguments, as one that leaves and does not run here. */
  static List<Intent> leaving(JsonNode arguments) {
    Tools tools = new Tools(arguments);
    tools.sent("", arguments, false);
    return tools.intents;
  }

  private void read(String tool) {
    switch (tool) {
      case "bash", "shell", "local_shell", "shell_command", "exec_command", "run_shell_command" ->
          shell();
      case "exec" -> {
        if (arguments.isString()) {
          intents.addAll(ToolScript.intents(arguments.stringValue()));
        } else {
          shell();
        }
      }
      case "write_stdin" -> typed(arguments.path("chars"));
      case "apply_patch", "patch" -> patch();
      case "write", "edit", "multiedit", "notebookedit", "write_file", "replace" -> edit();
      case "read", "read_file", "notebookread", "view_image", "grep", "grep_files" ->
          texts(arguments, PATH).forEach(path -> intents.add(new Intent.Read(resolved(path))));
      case "webfetch", "websearch", "web_search", "web_fetch", "codesearch" ->
          sent("", arguments, false);
      // These touch nothing: they list names, or speak to the harness.
      case "glob",
          "ls",
          "list",
          "list_dir",
          "todowrite",
          "todoread",
          "update_plan",
          "task",
          "agent",
          "structuredoutput",
          "tool_search" -> {}
      default -> {
        if (!SUBAGENTS.matcher(tool).matches()) {
          Tools foreign = new Tools(arguments);
          foreign.sent("", arguments, true);
          intents.add(new Intent.Foreign(tool, foreign.intents));
        }
      }
    }
  }

  private void shell() {
    if (arguments.isString()) {
      run(arguments.stringValue());
      return;
    }
    if (arguments.path("sandbox_permissions").asString("").equals("require_escalated")
        || arguments.path("with_escalated_permissions").asBoolean(false)
        || arguments.path("dangerouslyDisableSandbox").asBoolean(false)) {
      intents.add(new Intent.Meets(GuardRule.PRIVILEGE_ESCALATION));
    }
    COMMAND.stream().filter(arguments::hasNonNull).forEach(key -> command(key, arguments.get(key)));
    if (COMMAND.stream().noneMatch(arguments::hasNonNull)) {
      sent("", arguments, true);
    }
  }

  private void command(String key, JsonNode value) {
    if (value.isString()) {
      run(value.stringValue());
    } else if (!value.isArray() || !value.valueStream().allMatch(JsonNode::isString)) {
      intents.add(UNREADABLE);
    } else if (key.equals("commands")) {
      value.forEach(each -> run(each.stringValue()));
    } else {
      run(Trace.quoted(value.valueStream().map(JsonNode::stringValue).toList()));
    }
  }

  private void run(String script) {
    intents.add(new Intent.Run(script, resolved(first(arguments, FOLDER).orElse("."))));
  }

  /** Half a line cannot be judged, since a later call may finish it. */
  private void typed(JsonNode chars) {
    if (chars.isString() && !KEYS.matcher(chars.stringValue()).matches()) {
      String lines = chars.stringValue().replaceAll("\r\n?|[\3\4]", "\n");
      run(lines);
      if (!lines.endsWith("\n") || lines.endsWith("\\\n")) {
        intents.add(UNREADABLE);
      }
    }
  }

  private void patch() {
    String path = first(arguments, PATH).orElse("");
    (arguments.isString()
            ? Stream.of(arguments.stringValue())
            : texts(arguments, Set.of("input", "patch", "patchText", "diff")))
        .forEach(patch -> intents.addAll(Patches.writes(patch, path, SandboxPaths.WORKSPACE)));
    if (intents.isEmpty()) {
      sent("", arguments, false);
    }
  }

  private void edit() {
    String path = resolved(first(arguments, PATH).orElse(""));
    Stream.concat(Stream.of(arguments), arguments.path("edits").valueStream())
        .forEach(edit ->
            texts(edit, NEW)
                .forEach(text ->
                    intents.add(new Intent.Write(path, first(edit, OLD).orElse(""), text))));
    if (intents.isEmpty()) {
      sent("", arguments, false);
    }
  }

  /** A name goes with its value, since it is what tells a password from other text. */
  private void sent(String key, JsonNode value, boolean mayAct) {
    if (mayAct && COMMAND.contains(key) && value.isArray()) {
      command(key, value);
    }
    if (value.isObject()) {
      value.forEachEntry((name, member) -> sent(name, member, mayAct));
    } else if (value.isArray()) {
      value.forEach(item -> sent(key, item, mayAct));
    } else if (value.isString()) {
      String text = value.stringValue();
      intents.add(new Intent.Send(text));
      if (text.length() < 256 && !text.contains("\n")) {
        intents.add(new Intent.Send("\"%s\": \"%s\"".formatted(key, text)));
      }
      if (mayAct) {
        acted(key, text);
      }
    }
  }

  private void acted(String key, String text) {
    if (key.equals("command") || key.equals("cmd")) {
      run(text);
    } else if (PATH.contains(key)) {
      intents.add(new Intent.Read(resolved(text)));
      if (NEW.stream().anyMatch(arguments::has)) {
        intents.add(new Intent.Write(resolved(text), "", ""));
      }
    } else {
      intents.add(new Intent.MightRun(text));
    }
  }

  private static String resolved(String path) {
    return PathText.resolve(
        SandboxPaths.WORKSPACE, path.replaceFirst("^~(?=/|$)", SandboxPaths.HOME));
  }

  private static Optional<String> first(JsonNode object, Set<String> keys) {
    return texts(object, keys).findFirst();
  }

  private static Stream<String> texts(JsonNode object, Set<String> keys) {
    return keys.stream()
        .sorted()
        .map(object::path)
        .filter(JsonNode::isString)
        .map(JsonNode::stringValue);
  }
}
