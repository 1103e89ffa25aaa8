package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.console.form.ChoiceInput;
import org.countersign.console.form.Input;
import org.countersign.console.form.TableInput;
import org.countersign.console.form.TextInput;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.core.Named;
import org.countersign.core.team.Api;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Harness;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.Tier;

/** A bot. It shows only the fields that its harness and role have a use for. */
public final class BotForm extends EntryForm {
  private static final long serialVersionUID = 1L;

  private final ChoiceInput role =
      choice("role", t("Role"), "", words(Role.values()), BotForm::roleName);
  private final ChoiceInput harness =
      choice(
          "harness",
          t("Harness"),
          t("The program that does the work."),
          words(Harness.values()),
          BotForm::harnessName);
  private final ChoiceInput provider;
  private final ChoiceInput fallback;
  private final ChoiceInput tier =
      choice(
          "tier", t("Tier"), t("The provider names the model for it."), t("None"), Tier.values());
  private final TextInput model =
      line("model", t("Model"), t("Only to use one model whatever the tier."));
  private List<ProviderSpec> providers;

  public BotForm(TeamDocument document, String existing, List<ProviderSpec> providers) {
    super(document, TeamDocument.BOTS, existing, t("Bot name"), t("As the ledger will name it."));
    this.providers = providers;
    provider = choice("provider", t("Provider"), "", providerNames(), BotForm::nameOrNone);
    fallback =
        choice(
            "fallback.provider",
            t("Provider in an outage"),
            "",
            providerNames(),
            BotForm::nameOrNone);
    TextInput command =
        TextInput.isShell(stored("command"))
            ? shell(
                "command",
                t("Shell command"),
                t("It runs in the bot's sandbox, in a copy of the repository."))
            : list("command", t("Program and arguments"), t("One on each line."));
    Input fallbackModel =
        line(
            "fallback.model",
            t("Model in an outage"),
            t("Left empty, it is that provider's for the tier."));
    Input version =
        line("version", t("Release of the harness"), t("Left empty, it is the tested one."));
    Input arguments = list("arguments", t("Further arguments"), t("One on each line."));
    Input turns = line("limits.turns", t("Turn limit"), "");
    Input resume =
        flag(
            "resume",
            t("Resume conversations"),
            t("A further attempt goes on where the last one stopped."),
            false);
    Input asks =
        flag(
            "ask_at_turn_cap",
            t("Ask at the turn limit"),
            t("The task asks a person instead of ending."),
            false);
    Input background =
        flag(
            "background_tasks",
            t("Background tasks"),
            t("The harness may start work in the background."),
            false);
    Component securityHint =
        Texts.hint(
            "It checks a commit that touches dependencies, instruction files or another team's repository, deletes in bulk, or has the class security. Its workspace is always read-only.");
    Runnable follow =
        () -> {
          boolean cli = !harness.text().equals("command");
          boolean claude = harness.text().equals("claude");
          boolean works = !List.of("review", "security").contains(role.text());
          command.setVisible(!cli);
          securityHint.setVisible(role.text().equals("security"));
          version.setVisible(cli);
          arguments.setVisible(cli);
          turns.setVisible(!harness.text().equals("codex"));
          resume.setVisible(cli && works);
          asks.setVisible(claude && works);
          background.setVisible(claude);
          fallbackModel.setVisible(!fallback.text().isEmpty());
        };
    add(
        named(role),
        securityHint,
        Boxes.div("pair three", provider, harness, tier),
        command.required(),
        fold(
            t("Model and outages"),
            pair(
                model,
                choice(
                    "effort",
                    t("Reasoning effort"),
                    "",
                    t("As the provider has it"),
                    Effort.values())),
            pair(fallback, fallbackModel)),
        fold(t("Sandbox"), sandbox()),
        fold(
            t("Connectors"),
            list(
                    "connectors",
                    t("Connectors and tools"),
                    t(
                        "One on each line: a connector's name for all its tools, or the name, a dot and one tool. A bot that judges gets only tools that read."))
                .example("mail.search")),
        fold(
            t("Limits and budget"),
            Boxes.div(
                "pair three",
                line("limits.time", t("Time limit"), t("Such as 90s, 20m or 1h30m.")),
                line("limits.memory", t("Memory limit"), t("Such as 512MiB or 4GiB.")),
                line("limits.processes", t("Process limit"), ""),
                line("limits.result", t("Result limit"), t("The size of what it hands back.")),
                line("limits.upload", t("Upload limit"), t("All that it sends to its hosts.")),
                turns,
                line("until", t("Last day"), t("Such as 2030-01-31."))),
            CapFields.of(this::line)),
        fold(
            t("How the harness is driven"),
            pair(version, arguments),
            flag("skills", t("Skills"), t("The bot is given the skills of the repository."), false),
            resume,
            asks,
            background));
    Stream.of(role, harness, fallback).forEach(input -> input.onChange(follow));
    provider.onChange(this::followProvider);
    if (isNew()) {
      role.set("worker");
      tier.set("strong");
      offer(providers, true);
    }
    follow.run();
  }

  /** A new bot whose role is settled. */
  public BotForm as(Role fixed, String name) {
    role.offer(List.of(fixed.word()));
    role.set(fixed.word());
    nameField.set(name);
    return this;
  }

  /**
   * The bot moves to the first of these, unless its own is among them.
   *
   * @param untouched whether its harness is still only a proposal
   */
  public void offer(List<ProviderSpec> offered, boolean untouched) {
    boolean wantsOne = untouched || providers.isEmpty() || !provider.text().isEmpty();
    providers = offered;
    provider.offer(providerNames());
    fallback.offer(providerNames());
    if (offered.isEmpty()) {
      harness.set("command");
      return;
    }
    if (untouched) {
      harness.set("");
    }
    if (provider.text().isEmpty() && wantsOne) {
      provider.set(offered.getFirst().name());
    }
    followProvider();
  }

  /** A CLI speaks one API. */
  private void followProvider() {
    for (ProviderSpec each : providers) {
      if (each.name().equals(provider.text()) && !harness.text().equals("command")) {
        harness.set(each.api() == Api.ANTHROPIC ? "claude" : "codex");
      }
    }
  }

  private Component[] sandbox() {
    return new Component[] {
      pair(
          list(
                  "network",
                  t("Hosts"),
                  t("Those that it may reach besides its provider, one on each line."))
              .example("repo.example.org"),
          list(
              "toolchain",
              t("Tool folders"),
              t("Folders of the server that it may read, one on each line."))),
      line(
              "image",
              t("Container image"),
              t("Where the server runs bots in containers. Left empty, it is the repository's."))
          .example("registry.example.org/bots/java:3"),
      flag("web_search", t("Web search"), t("It may use the provider's web search."), false),
      bound(
          "sandbox.read", t("Limit what it reads"), t("Otherwise it reads the whole repository.")),
      bound(
          "sandbox.write",
          t("Limit what it changes"),
          t("Otherwise it may change all that it reads.")),
      bound(
          "sandbox.deny_read",
          t("Choose what is hidden from it"),
          t("Otherwise **/.env and secrets/** are hidden.")),
      pair(
          choice(
              "sandbox.profile",
              t("Profile"),
              t("An exclusive bot gets its model and its paths, and nothing else."),
              List.of("", "exclusive"),
              word -> word.isEmpty() ? t("Confined") : t("Exclusive")),
          line(
              "sandbox.storage.size",
              t("Kept storage"),
              t("The size of a folder that outlasts its runs, such as 2GiB."))),
      line(
          "sandbox.storage.shared",
          t("Shared storage"),
          t("Bots that give the same name share one folder within a task.")),
      list("sandbox.services", t("Services"), t("Names from the team's policy, one on each line.")),
      table(
          "sandbox.env",
          t("Variables"),
          t("The bot and all who read the team see them, so give no secret here."),
          t("Add a variable"),
          TableInput.Shape.PAIRS,
          new TableInput.Column("name", t("Variable")),
          new TableInput.Column("value", t("Value")))
    };
  }

  private List<String> providerNames() {
    return Stream.concat(Stream.of(""), providers.stream().map(ProviderSpec::name)).toList();
  }

  private static String nameOrNone(String name) {
    return name.isEmpty() ? t("None") : name;
  }

  private static List<String> words(Named[] constants) {
    return Stream.of(constants).map(Named::word).toList();
  }

  public static String harnessName(String word) {
    return switch (word) {
      case "claude" -> "Claude Code";
      case "codex" -> "Codex";
      default -> t("Own command");
    };
  }

  public static String roleName(String word) {
    return switch (word) {
      case "worker" -> t("Worker");
      case "review" -> t("Reviewer");
      case "security" -> t("Security bot");
      case "decide" -> t("Decider");
      case "lead" -> t("Lead");
      case "scout" -> t("Scout");
      case "bugfixer" -> t("Bugfixer");
      case "research" -> t("Researcher");
      case "writer" -> t("Writer");
      case "tester" -> t("Tester");
      case "ops" -> t("Operations bot");
      default -> t("Planner");
    };
  }
}
