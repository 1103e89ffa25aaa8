package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.team.Connections;
import org.countersign.app.team.TeamView;
import org.countersign.console.form.Input;
import org.countersign.console.form.TableInput;
import org.countersign.console.form.TextInput;
import org.countersign.console.page.Texts;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.TeamDocument;
import org.jspecify.annotations.Nullable;

/** An MCP server: a remote one with its key, or a program in the sandbox. */
final class ConnectorForm extends ConnectedForm {
  private static final long serialVersionUID = 1L;

  private final TextInput url =
      line("url", t("Address"), t("Of a remote MCP server, which this server calls for the bots."))
          .example("https://mcp.example.org/mcp");

  ConnectorForm(TeamDocument document, String existing, List<TeamView.Secret> secrets) {
    super(
        document,
        TeamDocument.CONNECTORS,
        existing,
        t("Connector name"),
        t("Lower-case letters and digits, such as mail."),
        new Credential(
            "key_secret",
            "_KEY",
            KeyPurpose.PROVIDER,
            t("API key"),
            t("It is stored encrypted, and no bot sees it.")),
        secrets);
    Input receives =
        choice(
            "receives",
            t("Data that it may receive"),
            t("Work of a higher class never goes there."),
            t("Internal (default)"),
            DataClass.values());
    Input header =
        line("key_header", t("Header of the key"), t("Left empty, it is sent as a bearer token."))
            .example("X-Api-Key");
    Input pins =
        table(
            "pins",
            t("Tools that only read"),
            t("The list of connectors shows each tool's definition, and pins it for you."),
            t("Add a tool"),
            TableInput.Shape.PAIRS,
            new TableInput.Column("tool", t("Tool")),
            new TableInput.Column("digest", t("Digest")));
    Input command = list("command", t("Program and arguments"), t("One on each line."));
    Input reads = list("reads", t("Tools that only read"), t("One on each line."));
    Component details = fold(t("Pins and secret"), pins, pair(header, secretName));
    Component inSandbox =
        fold(
            t("Or a program in the sandbox"),
            Texts.hint("It gets no key, and can do only what the bot itself can."),
            pair(command, reads));
    add(named(receives), url, secret, connection, details, inSandbox);
    Runnable follow =
        () -> {
          boolean remote = command.value().isMissingNode();
          Stream.of(receives, url, secret, connection, details, pins, header, secretName)
              .forEach(part -> part.setVisible(remote));
          Stream.of(inSandbox, reads).forEach(part -> part.setVisible(url.text().isEmpty()));
        };
    Stream.of(url, command).forEach(input -> input.onChange(follow));
    Stream.of(url, header, secretName).forEach(input -> input.onChange(connection::forget));
    follow.run();
  }

  @Override
  Input address() {
    return url;
  }

  @Override
  TeamDocument forTest(TeamDocument edited) {
    return edited.with(List.of(TeamDocument.BOTS), TeamDocument.ABSENT);
  }

  @Override
  Connections.Choice choice(@Nullable String typed) {
    return new Connections.Choice(null, null, name(), typed);
  }
}
