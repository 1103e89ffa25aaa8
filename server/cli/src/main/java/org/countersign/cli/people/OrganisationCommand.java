package org.countersign.cli.people;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code organisation}. */
@Command(
    name = "organisation",
    description = "Make and list the installation's organisations, as its operator.",
    subcommands = {
      OrganisationCommand.Create.class,
      OrganisationCommand.ListAll.class,
      OrganisationCommand.Invite.class
    })
public final class OrganisationCommand {
  record Organisation(String id, String name, String createdAt) {}

  record OrganisationList(List<Organisation> organisations) {}

  record Founded(Organisation organisation, PeopleCommand.@Nullable Invitation invitation) {}

  @Command(name = "create", description = "Make an organisation. You are not in it.")
  static final class Create implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "Letters, digits and hyphens.")
    private String name = "";

    @Option(
        names = "--admin",
        paramLabel = "PERSON",
        description = "Invite its first admin under this name, and print their link.")
    private @Nullable String admin;

    Create(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Map<String, String> body =
          admin == null ? Map.of("name", name) : Map.of("name", name, "admin", admin);
      Founded founded = ApiClient.of(invocation).post("/organisations", body, Founded.class);
      Map<String, Object> made = Map.of("organisation", founded.organisation());
      if (founded.invitation() != null) {
        return PeopleCommand.print(invocation, founded.invitation(), made);
      }
      Output output = invocation.output();
      String stored = founded.organisation().name();
      output.result(
          made,
          () -> {
            output.line("Made the organisation %s. It has no admin yet.".formatted(stored));
            output.commands(
                List.of(invocation.command("organisation invite %s PERSON".formatted(stored))));
          });
      return 0;
    }
  }

  @Command(name = "list", description = "List every organisation.")
  static final class ListAll implements Callable<Integer> {
    private final Invocation invocation;

    ListAll(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      OrganisationList list =
          ApiClient.of(invocation).get("/organisations", OrganisationList.class);
      Output output = invocation.output();
      output.result(
          list,
          () ->
              output.table(
                  List.of("NAME", "MADE", "ID"),
                  list.organisations().stream()
                      .map(one -> List.of(one.name(), one.createdAt().substring(0, 10), one.id()))
                      .toList(),
                  "There is no organisation."));
      return 0;
    }
  }

  @Command(name = "invite", description = "Add an admin to an organisation, and print their link.")
  static final class Invite implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "ORGANISATION", description = "Its name.")
    private String organisation = "";

    @Parameters(index = "1", paramLabel = "PERSON", description = "The new admin's name.")
    private String name = "";

    Invite(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      String path = ApiClient.path("/organisations/%s/admins", organisation);
      return PeopleCommand.print(
          invocation,
          ApiClient.of(invocation).post(path, Map.of("name", name), PeopleCommand.Invitation.class),
          Map.of());
    }
  }
}
