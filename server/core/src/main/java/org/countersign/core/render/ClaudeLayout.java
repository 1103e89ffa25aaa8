package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.BotSandbox;

/** Claude Code: a subagent for each bot, and one set of permissions and one sandbox for all. */
record ClaudeLayout() implements Layout {
  @Override
  public boolean holdsReading() {
    return true;
  }

  @Override
  public List<String> enforces() {
    return List.of(
        "A bot that only reads gets no tool that writes or runs a command.",
        "Commands run in its sandbox, and it does not start without one.",
        "Its file tools refuse the paths that are denied to every bot.");
  }

  @Override
  public List<String> cannot() {
    return List.of(
        "It has one sandbox for all bots, and none of a bot's own paths or hosts.",
        "It asks the person about a host that is not listed, and does not refuse it.",
        "It knows a denied command only by how that begins.");
  }

  @Override
  public List<RenderedFile> settings(Guidance guidance, List<LocalBot> bots) {
    List<JsonSetting> settings = new ArrayList<>();
    Stream.concat(
            deniedPaths(bots).stream().flatMap(ClaudeLayout::pathRules),
            guidance.team().deniedCommands().stream().flatMap(ClaudeLayout::commandRules))
        .distinct()
        .forEach(rule -> settings.add(JsonSetting.item("permissions.deny", rule)));
    settings.add(JsonSetting.flag("sandbox.enabled", true));
    settings.add(JsonSetting.flag("sandbox.failIfUnavailable", true));
    settings.add(JsonSetting.flag("sandbox.allowUnsandboxedCommands", false));
    // It has no ports, so a host that is allowed on one port would be allowed on all.
    common(bots, bot -> bot.sandbox().network()).stream()
        .filter(host -> !host.contains(":"))
        .forEach(host -> settings.add(JsonSetting.item("sandbox.network.allowedDomains", host)));
    return List.of(
        RenderedFile.of(RenderedFile.CLAUDE, Region.guarded("claude", "@" + RenderedFile.AGENTS)),
        RenderedFile.ofSettings(RenderedFile.CLAUDE_SETTINGS, settings));
  }

  @Override
  public List<RenderedFile> agent(Guidance guidance, LocalBot bot) {
    String head =
        "name: %s\ndescription: %s\ntools: Read, Grep, Glob%s%s"
            .formatted(
                bot.agent(),
                bot.description(),
                bot.onlyReads() ? "" : ", Edit, Write, Bash",
                bot.sandbox().webSearch() ? ", WebSearch" : "");
    return List.of(
        RenderedFile.of(
            ".claude/agents/" + bot.agent() + ".md",
            Region.guarded(Region.FRONT_MATTER, head),
            new Region("role", false, guidance.role(bot)),
            Region.guarded("limits", bot.limits())));
  }

  private static List<String> deniedPaths(List<LocalBot> bots) {
    return bots.isEmpty()
        ? BotSandbox.DENIED_BY_DEFAULT.patterns()
        : bots.stream()
            .flatMap(bot -> bot.sandbox().paths().denyRead().patterns().stream())
            .filter(glob ->
                bots.stream()
                    .allMatch(bot ->
                        bot.sandbox()
                            .paths()
                            .denyRead()
                            .coversWithFolders(PathRules.of(List.of(glob)))))
            .toList();
  }

  private static List<String> common(List<LocalBot> bots, Function<LocalBot, List<String>> of) {
    return bots.stream()
        .flatMap(bot -> of.apply(bot).stream())
        .distinct()
        .filter(each -> bots.stream().allMatch(bot -> of.apply(bot).contains(each)))
        .toList();
  }

  /** One slash is the project's root. Brackets are plain letters in our globs, and not in its. */
  private static Stream<String> pathRules(String glob) {
    String pattern = glob.replaceAll("[\\[\\]]", "\\\\$0");
    return Stream.of("Read(/%s)".formatted(pattern), "Edit(/%s)".formatted(pattern));
  }

  private static Stream<String> commandRules(String command) {
    return command.matches("mcp__\\S+|[A-Z][A-Za-z]+")
        ? Stream.of(command)
        : Stream.of("Bash(%s *)".formatted(command));
  }
}
