package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import java.util.List;
import org.countersign.console.form.Form;
import org.countersign.console.form.TableInput;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.core.authority.Rules;
import org.countersign.core.team.TeamDocument;

/** What holds for the team as a whole: who approves, and what its sandboxes may reach. */
final class PolicyForm extends Form {
  private static final long serialVersionUID = 1L;

  PolicyForm(TeamDocument document) {
    super(document, List.of());
    add(approvals(), dangers(), deciding(), guard(), runs(), reach(), ceiling());
  }

  private Component approvals() {
    return Boxes.panel(
        t("Approvals and reviews"),
        flag(
            "authority.four_eyes",
            t("Four eyes"),
            t("Whoever asks to relax a rule cannot approve that, except in a team of one."),
            true),
        flag(
            "review_on_other_provider",
            t("Review on another provider"),
            t("No reviewer uses a provider that has served the worker."),
            false),
        pair(
            choice(
                "authority.signatures",
                t("SSH signatures"),
                t("Approvers then sign with a key of their own, which they add on the roster."),
                List.of("", "relaxing", "all"),
                word ->
                    switch (word) {
                      case "relaxing" -> t("On all that relaxes a rule");
                      case "all" -> t("Also on each merge");
                      default -> t("Not demanded");
                    }),
            line(
                    "authority.open_relaxations",
                    t("Most open relaxations"),
                    t("Waivers, clearances and grants together."))
                .example(String.valueOf(Rules.DEFAULT.openRelaxations()))));
  }

  private Component dangers() {
    return Boxes.panel(
        t("Dangerous changes"),
        pair(
            choice(
                "trust_level",
                t("Trust level"),
                t(
                    "Under strict, deletions, renames and changes to dependency manifests need a person's yes."),
                List.of("", "strict"),
                word -> word.isEmpty() ? t("Auto (default)") : t("Strict")),
            list(
                    "protected_paths",
                    t("Protected paths"),
                    t("One pattern on each line. Every change to them needs a person's yes."))
                .example(".github/workflows/**")),
        list(
                "sensitive_paths",
                t("Sensitive paths"),
                t(
                    "One pattern on each line. A brief whose Paths can reach one gets the class security, and needs a threat model."))
            .example("src/auth/**"));
  }

  private Component deciding() {
    return Boxes.panel(
        t("Decisions"),
        pair(
            choice(
                "autonomy",
                t("Autonomy"),
                t(
                    "Under auto, what the decide bot calls reversible goes ahead and is reported. Approvals always need a person."),
                List.of("", "auto"),
                word -> word.isEmpty() ? t("Ask a person (default)") : t("Auto"))));
  }

  private Component runs() {
    return Boxes.panel(
        t("Queue"),
        pair(
            line(
                "parallel_runs",
                t("Most runs at once"),
                t("Further tasks wait. It can only lower the operator's limit."))));
  }

  private Component guard() {
    return Boxes.panel(
        t("Tool calls"),
        list(
                "denied_commands",
                t("Denied commands"),
                t(
                    "One on each line: a program and its first words, or a tool's name. The guard denies them without asking anybody."))
            .example("git push"));
  }

  private Component reach() {
    return Boxes.panel(
        t("Hosts and services"),
        list(
                "network",
                t("Hosts for every run"),
                t(
                    "One on each line, as host, host:port or *.domain. An allowed host can carry data out."))
            .example("repo.example.org"),
        table(
            "host_classes",
            t("Data classes of hosts"),
            t("The highest that a host may receive: public, internal, confidential or secret."),
            t("Add a host"),
            TableInput.Shape.PAIRS,
            new TableInput.Column("host", t("Host")),
            new TableInput.Column("class", t("Data class"))),
        table(
            "services",
            t("Services"),
            t("Such as a test database. A bot or a gate is given one by its name."),
            t("Add a service"),
            TableInput.Shape.LIST,
            new TableInput.Column("name", t("Name")),
            new TableInput.Column("host", t("Host")),
            new TableInput.Column("port", t("Port"))));
  }

  private Component ceiling() {
    return Boxes.panel(
        t("Ceiling"),
        Texts.hint(
            t(
                "The most that any sandbox of the team may have, whatever a bot or a brief asks for.")),
        bound("ceiling.network", t("Limit the hosts"), t("All but a bot's provider.")),
        bound(
            "ceiling.services",
            t("Limit the services"),
            t("Otherwise the limit on hosts holds for them.")),
        bound("ceiling.read", t("Limit what bots read"), t("Patterns of paths, such as src/**.")),
        bound(
            "ceiling.write", t("Limit what bots change"), t("Patterns of paths, such as src/**.")),
        flag(
            "ceiling.web_search",
            t("Allow web search"),
            t("For the bots that have it turned on."),
            true),
        list("ceiling.deny_read", t("Hidden from every bot"), t("One pattern on each line."))
            .example("**/*.pem"),
        pair(
            choice(
                "ceiling.profile",
                t("Profile"),
                t("An exclusive bot gets its model and its paths, and nothing else."),
                List.of("", "exclusive"),
                word -> word.isEmpty() ? t("As each bot has it") : t("Exclusive")),
            line("ceiling.storage", t("Largest kept storage"), t("Such as 2GiB, or none."))));
  }
}
