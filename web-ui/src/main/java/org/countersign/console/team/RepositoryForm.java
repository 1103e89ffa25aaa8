package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeDetails;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.team.Connections;
import org.countersign.app.team.TeamView;
import org.countersign.console.form.ChoiceInput;
import org.countersign.console.form.FlagInput;
import org.countersign.console.form.Input;
import org.countersign.console.form.TableInput;
import org.countersign.console.form.TextInput;
import org.countersign.console.page.Boxes;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A repository's address, its credential, and the gate that a change to it must pass. */
public final class RepositoryForm extends ConnectedForm {
  private static final long serialVersionUID = 1L;

  private static final Pattern SSH = Pattern.compile("ssh://|[^/:]+:(?!//)");
  private static final Pattern LAST_PART = Pattern.compile("([\\w.-]+?)(?:\\.git)?/*$");

  private static final Map<String, String> FORGES =
      Map.of("github", "GitHub", "gitlab", "GitLab", "forgejo", "Forgejo", "gitea", "Gitea");

  private final FlagInput kept =
      flag(
          "kept",
          t("No git: this server keeps the files"),
          t("For work on documents. You upload, read and download them here."),
          false);
  private final TextInput url =
      line(
              "url",
              t("Repository address"),
              t("As you would clone it: https://, ssh://, or a folder of the server."))
          .required()
          .example("https://git.example.org/payments/app.git");
  private String proposedName = "";

  public RepositoryForm(TeamDocument document, String existing, List<TeamView.Secret> secrets) {
    super(
        document,
        TeamDocument.REPOSITORIES,
        existing,
        t("Repository name"),
        t("What briefs call it."),
        new Credential(
            "credential_secret",
            "_CREDENTIAL",
            KeyPurpose.GIT,
            t("Access token or SSH key"),
            t(
                "One that may push. It is stored encrypted, and no bot sees it. A folder needs none.")),
        secrets);
    TextInput hostKey =
        script(
            "host_key",
            t("Host key"),
            t(
                "The git server's public SSH keys, one on each line. With them, no other server is trusted."));
    TextInput branch =
        line(
            "branch",
            t("Branch"),
            t("Work starts from it and is merged into it. Left empty, it is the default one."));
    TextInput gate =
        script(
                "gate",
                t("Gate command"),
                t(
                    "It tests each change in a sandbox, before any review. A change passes if it succeeds."))
            .example("./run-tests.sh");
    ChoiceInput deliver =
        choice(
            "deliver",
            t("After approval"),
            t("Choose a branch if the main one is protected."),
            List.of("", "branch"),
            word -> word.isEmpty() ? t("Merge the change") : t("Push it as a branch"));
    FlagInput notes =
        flag(
            "evidence_notes",
            t("Store evidence in the repository"),
            t(
                "As git notes, which can be checked offline. Whoever can read the repository then sees the team's roles, rules and costs, without people's names, and it cannot be erased there."),
            false);
    ChoiceInput forge =
        choice(
            "forge.kind",
            t("Forge"),
            t("With one, each change is merged by a pull request."),
            List.of("", "github", "gitlab", "forgejo", "gitea"),
            word -> FORGES.getOrDefault(word, t("None: plain git")));
    List<Input> ofForge = forgeInputs();
    Div forgeFields = Boxes.div("pair", ofForge.toArray(Component[]::new));
    NativeDetails forgeFold = fold(t("Pull requests"), forge, forgeFields);
    Div forCode =
        Boxes.stack(
            fold(
                t("Dependencies and tools"),
                script(
                        "setup",
                        t("Setup command"),
                        t("It fetches dependencies, once for each base."))
                    .example("npm ci"),
                pair(
                    list(
                            "network",
                            t("Hosts for setup and gate"),
                            t("One on each line. They reach no others."))
                        .example("repo.example.org"),
                    list(
                            "toolchain",
                            t("Tool folders"),
                            t("Folders of the server that sandboxes may read, one on each line."))
                        .example("/opt/jdk")),
                line(
                        "image",
                        t("Container image"),
                        t(
                            "For setup, gate and bots, where the server runs them in containers. Left empty, it is the installation's."))
                    .example("registry.example.org/bots/java:3"),
                list(
                    "services",
                    t("Services for the gate"),
                    t("Names from the team's policy, one on each line."))),
            fold(t("Gate commands by path"), gates()),
            fold(
                t("Gate files and limits"),
                list(
                        "gate_files",
                        t("Files that define the gate"),
                        t("One pattern on each line. The approver is warned of a change to them."))
                    .example("**/pom.xml"),
                pair(
                    line("gate_timeout", t("Time limit"), t("Such as 90s, 20m or 1h30m."))
                        .example("20m"),
                    line("gate_limits.memory", t("Memory limit"), t("Such as 512MiB or 4GiB."))),
                pair(
                    line("gate_limits.processes", t("Process limit"), ""),
                    line("gate_limits.output", t("Output limit"), t("Such as 512MiB or 4GiB.")))));
    Runnable follow =
        () -> {
          boolean remote = kept.text().isEmpty();
          Stream.of(url, branch, forge, notes, secretName).forEach(each -> each.setVisible(remote));
          boolean onForge = !forge.text().isEmpty();
          ofForge.forEach(each -> each.setVisible(onForge));
          forgeFields.setVisible(onForge);
          forgeFold.setVisible(remote);
          deliver.setVisible(remote && !onForge);
          secret.setVisible(remote);
          connection.setVisible(remote);
          hostKey.setVisible(
              remote && (SSH.matcher(url.text()).lookingAt() || !hostKey.text().isEmpty()));
          gate.setRequired(remote);
          gate.setVisible(remote || !isNew());
          forCode.setVisible(gate.isVisible());
        };
    follow.run();
    url.onChange(follow);
    kept.onChange(follow);
    forge.onChange(follow);
    url.onChange(this::proposeName);
    kept.onChange(this::proposeName);
    add(
        kept,
        url,
        named(branch),
        secret,
        hostKey,
        connection,
        gate,
        forgeFold,
        forCode,
        fold(
            t("Dangerous changes"),
            pair(
                choice(
                    "trust_level",
                    t("Trust level"),
                    t(
                        "Under strict, deletions, renames and changes to dependency manifests need a person's yes."),
                    List.of("", "auto", "strict"),
                    word ->
                        switch (word) {
                          case "auto" -> t("Auto");
                          case "strict" -> t("Strict");
                          default -> t("As the team has it");
                        }),
                list(
                        "protected_paths",
                        t("Protected paths"),
                        t("One pattern on each line, beside those of the team's policy."))
                    .example("migrations/**")),
            list(
                    "sensitive_paths",
                    t("Sensitive paths"),
                    t("One pattern on each line, beside those of the team's policy."))
                .example("src/auth/**")),
        fold(
            t("Delivery, data class and secret"),
            pair(
                deliver,
                choice(
                    "data_class",
                    t("Data class"),
                    t("The lowest of any task in it."),
                    t("Internal (default)"),
                    DataClass.values())),
            notes,
            secretName));
    onChange(connection::forget);
  }

  private List<Input> forgeInputs() {
    return List.of(
        choice(
            "forge.merge_method",
            t("Merge method"),
            t("One that the forge allows for this repository."),
            List.of("", "squash", "rebase", "fast-forward"),
            word -> word.isEmpty() ? "merge" : word),
        flag(
            "forge.up_to_date",
            t("Pull requests must be up to date"),
            t("A branch that has moved then sends the task back to the worker."),
            false),
        list(
                "forge.checks",
                t("Checks to wait for"),
                t("One on each line. Left empty, all that the forge's CI has reported."))
            .example("ci/build"),
        line("forge.checks_timeout", t("Longest wait"), t("Such as 90s, 20m or 1h30m."))
            .example("1h"),
        line(
            "forge.api_url",
            t("API address"),
            t("Left empty, it follows from the repository's address.")),
        line(
                "forge.project",
                t("Path on the forge"),
                t("Left empty, it follows from the repository's address."))
            .example("payments/app"),
        line(
            "forge.token_secret",
            t("Secret with the API's token"),
            t("Its name. Left empty, the access token is used. An SSH address needs one.")),
        line(
            "forge.app_id",
            t("GitHub App's id"),
            t("The secret then holds the App's private key.")),
        line(
            "forge.issue_label", t("Label of issues"), t("An open issue with it becomes a draft.")),
        list("forge.issue_paths", t("Paths of those drafts"), t("One pattern on each line.")),
        line(
                "forge.issue_poll",
                t("Time between looks for issues"),
                t("Such as 90s, 20m or 1h30m."))
            .example("5m"),
        line(
            "forge.webhook_secret",
            t("Secret of the webhook"),
            t("Its name. Left empty, no webhook is taken.")));
  }

  private TableInput gates() {
    TableInput gates =
        table(
            "gates",
            t("Commands for some paths"),
            t(
                "A changed file runs each command whose paths have it, or else the gate command above. Put commas between paths."),
            t("Add a command"),
            TableInput.Shape.MAPPINGS,
            new TableInput.Column("name", t("Name")),
            new TableInput.Column("paths", t("Paths"), true),
            new TableInput.Column("command", t("Command")));
    gates.addClassName("path-gates");
    return gates;
  }

  private void proposeName() {
    Matcher last =
        LAST_PART.matcher(kept.text().isEmpty() ? Printable.clip(url.text(), 1000) : "documents");
    if (isNew() && nameField.text().equals(proposedName) && last.find()) {
      proposedName = last.group(1);
      nameField.set(proposedName);
    }
  }

  @Override
  Input address() {
    return url;
  }

  @Override
  TeamDocument forTest(TeamDocument edited) {
    // The gate is not run, and need not be written yet.
    return edited.with(below(base(), List.of("gate")), TeamDocument.text("true"));
  }

  @Override
  Connections.Choice choice(@Nullable String typed) {
    return new Connections.Choice(name(), null, typed);
  }
}
