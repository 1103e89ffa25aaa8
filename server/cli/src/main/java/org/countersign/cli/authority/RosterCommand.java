package org.countersign.cli.authority;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.cli.people.PeopleCommand;
import org.countersign.core.authority.Rules;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RosterView;
import org.countersign.core.signature.SshKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roster}. */
@Command(
    name = "roster",
    description = "Say who is in a team, with which roles and SSH keys.",
    subcommands = {
      RosterCommand.ListMembers.class,
      RosterCommand.SetRoles.class,
      RosterCommand.Remove.class,
      RosterCommand.AddKey.class,
      RosterCommand.RemoveKey.class
    })
public final class RosterCommand {
  @Command(name = "list", description = "List the team's people and its rules.")
  static final class ListMembers extends OfTeam {
    ListMembers(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      RosterView roster = api.get(path("/roster"), RosterView.class);
      output.result(
          roster,
          () -> {
            output.table(
                List.of("NAME", "ROLES", "SSH KEYS", "ID"),
                roster.members().stream()
                    .map(member ->
                        List.of(
                            member.name(),
                            words(member.roles()),
                            member.keys().isEmpty() ? "-" : String.join(", ", member.keys()),
                            member.id().toString()))
                    .toList(),
                "");
            Rules rules = roster.rules();
            output.line("");
            output.line(
                "Four eyes: %s. Signatures: %s. Open relaxations: %d of %d."
                    .formatted(
                        rules.fourEyes() ? "on" : "off",
                        rules.signatures().word(),
                        roster.openRelaxations(),
                        rules.openRelaxations()));
          });
      return 0;
    }
  }

  /** A command that gives one person a set of roles. */
  abstract static class OfMember extends OfTeam {
    @Parameters(paramLabel = "PERSON", description = "A name or an id, as `people list` prints it.")
    String person = "";

    OfMember(Invocation invocation) {
      super(invocation);
    }

    final int give(List<TeamRole> roles, String done) {
      Changed changed =
          api.put(
              path("/roster/people/%s", PeopleCommand.idOf(api, person)),
              Map.of("roles", roles),
              Changed.class);
      return Waiting.report(invocation, team(), changed, done);
    }
  }

  @Command(
      name = "set",
      description = "Give a person exactly these roles. A new role needs approval.")
  static final class SetRoles extends OfMember {
    @Option(
        names = {"--role", "--roles"},
        required = true,
        split = ",",
        paramLabel = "ROLE",
        description = "admin, lead, approver or member.")
    private List<String> roles = List.of();

    SetRoles(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      List<TeamRole> wanted =
          roles.stream().map(word -> Choice.of(TeamRole.class, word, "a role")).distinct().toList();
      return give(wanted, "The roles of %s are now: %s.".formatted(person, words(wanted)));
    }
  }

  @Command(name = "remove", description = "Take a person off the roster.")
  static final class Remove extends OfMember {
    Remove(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return give(List.of(), "%s is not on the roster any more.".formatted(person));
    }
  }

  @Command(name = "add-key", description = "Add an SSH key with which you sign approvals.")
  static final class AddKey extends OfTeam {
    @Parameters(paramLabel = "FILE", description = "Its .pub file, or - for standard input.")
    private String file = "";

    AddKey(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      // Read here, so that a private key which is named by mistake is never sent.
      SshKey key = SshKey.parse(new UserFiles(invocation).text(file, 64 << 10));
      Changed changed = api.post(path("/roster/keys"), Map.of("key", key.line()), Changed.class);
      return Waiting.report(invocation, team(), changed, "Added %s.".formatted(key.fingerprint()));
    }
  }

  @Command(name = "remove-key", description = "Stop accepting signatures by an SSH key.")
  static final class RemoveKey extends OfTeam {
    @Parameters(paramLabel = "FINGERPRINT", description = "As `roster list` prints it.")
    private String fingerprint = "";

    RemoveKey(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Changed changed =
          api.post(path("/roster/keys/remove"), Map.of("key", fingerprint), Changed.class);
      return Waiting.report(invocation, team(), changed, "Removed %s.".formatted(fingerprint));
    }
  }

  private static String words(List<TeamRole> roles) {
    return roles.stream().map(TeamRole::word).collect(Collectors.joining(", "));
  }
}
