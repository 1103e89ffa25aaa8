package org.countersign.cli.people;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.records.ExportPersonCommand;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code people}. */
@Command(
    name = "people",
    description = "Invite, list and disable people, and set their roles in the organisation.",
    subcommands = {
      ExportPersonCommand.class,
      PeopleCommand.Invite.class,
      PeopleCommand.ListPeople.class,
      PeopleCommand.Link.class,
      PeopleCommand.Withdraw.class,
      PeopleCommand.Disable.class,
      PeopleCommand.SetRoles.class,
      PeopleCommand.ShowRecord.class,
      PeopleCommand.Token.class
    })
public final class PeopleCommand {
  enum Role implements Named {
    OPERATOR,
    ADMIN,
    AUDITOR
  }

  /** An earlier release's server sends no roles. */
  record Person(
      String id, String name, boolean operator, String state, @Nullable List<String> roles) {
    List<String> held() {
      return roles != null ? roles : operator ? List.of("operator") : List.of();
    }
  }

  record OpenLink(String person, String expiresAt) {}

  record PersonList(List<Person> people, List<OpenLink> openLinks) {}

  record Invitation(Person person, String path, String expiresAt) {}

  @Command(name = "invite", description = "Add a person, and print a link that signs them in.")
  static final class Invite implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "In quotes, if it has a space.")
    private String name = "";

    Invite(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      return print(
          invocation, api.post("/people", Map.of("name", name), Invitation.class), Map.of());
    }
  }

  @Command(name = "list", description = "List everybody.")
  static final class ListPeople implements Callable<Integer> {
    private final Invocation invocation;

    ListPeople(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      PersonList list = ApiClient.of(invocation).get("/people", PersonList.class);
      Map<String, String> links =
          list.openLinks().stream()
              .collect(Collectors.toMap(OpenLink::person, OpenLink::expiresAt));
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("NAME", "STATE", "LINK OPEN UNTIL", "ID"));
      for (Person person : list.people()) {
        String state =
            Stream.concat(Stream.of(person.state()), person.held().stream())
                .collect(Collectors.joining(", "));
        rows.add(List.of(person.name(), state, links.getOrDefault(person.id(), "-"), person.id()));
      }
      invocation.output().result(list, () -> invocation.output().table(rows));
      return 0;
    }
  }

  /** A command that acts on one person. */
  abstract static class OnPerson implements Callable<Integer> {
    final Invocation invocation;

    @Parameters(paramLabel = "PERSON", description = "A name or an id.")
    String person = "";

    OnPerson(Invocation invocation) {
      this.invocation = invocation;
    }

    final <T> T post(String act, Class<T> answer) {
      ApiClient api = ApiClient.of(invocation);
      return api.post(ApiClient.path("/people/%s/%s", idOf(api, person), act), Map.of(), answer);
    }
  }

  /** For a route, since a name may have a slash, which a server takes in no path. */
  public static String idOf(ApiClient api, String person) {
    return api.get(ApiClient.path("/people?person=%s", person), PersonList.class)
        .people()
        .getFirst()
        .id();
  }

  @Command(name = "link", description = "Print a new link for a person. It ends the earlier one.")
  static final class Link extends OnPerson {
    Link(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(invocation, post("link", Invitation.class), Map.of());
    }
  }

  @Command(name = "withdraw", description = "End a person's open link.")
  static final class Withdraw extends OnPerson {
    Withdraw(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Person changed = post("withdraw", Person.class);
      Output output = invocation.output();
      output.result(
          changed, () -> output.line("The link for %s no longer works.".formatted(changed.name())));
      return 0;
    }
  }

  @Command(
      name = "disable",
      description = "End a person's tokens, links and console sessions. This cannot be undone.")
  static final class Disable extends OnPerson {
    Disable(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Person changed = post("disable", Person.class);
      Output output = invocation.output();
      output.result(
          changed,
          () ->
              output.line("%s is disabled, and signed out everywhere.".formatted(changed.name())));
      return 0;
    }
  }

  @Command(name = "roles", description = "Give a person exactly these roles in the organisation.")
  static final class SetRoles extends OnPerson {
    @Option(
        names = "--role",
        paramLabel = "ROLE",
        split = ",",
        description = "admin, auditor or operator.")
    private List<String> roles = new ArrayList<>();

    @Option(names = "--none", description = "Take all away. Their places on rosters stay.")
    private boolean none;

    SetRoles(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      if (none != roles.isEmpty()) {
        throw Refusal.badInput(
            "usage",
            "Either --role or --none is needed.",
            "Run `countersign people roles --help`.");
      }
      List<Role> wanted =
          roles.stream().map(word -> Choice.of(Role.class, word, "a role")).toList();
      ApiClient api = ApiClient.of(invocation);
      Person changed =
          api.put(
              ApiClient.path("/people/%s/roles", idOf(api, person)),
              Map.of("roles", wanted),
              Person.class);
      Output output = invocation.output();
      output.result(
          changed,
          () ->
              output.line(
                  changed.held().isEmpty()
                      ? "%s has no role in the organisation.".formatted(changed.name())
                      : "%s is now: %s."
                          .formatted(changed.name(), String.join(", ", changed.held()))));
      return 0;
    }
  }

  @Command(
      name = "record",
      description = "Show who was let in, given a role or a token, or shut out.")
  static final class ShowRecord implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--after", paramLabel = "N", description = "Start below this line.")
    private long after = Long.MAX_VALUE;

    ShowRecord(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      JsonNode page = ApiClient.of(invocation).get("/people/record?after=" + after, JsonNode.class);
      List<List<String>> rows =
          page.path("lines")
              .valueStream()
              .map(line ->
                  List.of(
                      line.path("position").asString(),
                      line.path("at").asString().replaceFirst("\\.\\d+", ""),
                      line.path("text").asString()))
              .toList();
      Output output = invocation.output();
      output.result(
          page,
          () -> {
            output.table(List.of("LINE", "WHEN", "WHAT"), rows, "Nothing is on record.");
            if (page.path("next").isNumber()) {
              output.commands(
                  List.of(invocation.command("people record --after " + page.path("next"))));
            }
          });
      return 0;
    }
  }

  @Command(name = "token", description = "Print a new API token of yours. It ends the earlier one.")
  static final class Token implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--revoke", description = "End your token, and make no new one.")
    private boolean revoke;

    Token(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      Output output = invocation.output();
      JsonNode answer = api.post(revoke ? "/token/revoke" : "/token", Map.of(), JsonNode.class);
      output.result(
          answer,
          () -> {
            if (revoke) {
              output.line(
                  answer.path("revoked").asBoolean()
                      ? "Your token no longer works."
                      : "You have made no token.");
            } else {
              output.line(answer.path("token").asString());
              output.progress("It is shown only now. With --server, put it in COUNTERSIGN_TOKEN.");
            }
          });
      return 0;
    }
  }

  /** {@code more} holds further members of the JSON. */
  static int print(Invocation invocation, Invitation invitation, Map<String, Object> more) {
    String url = ApiClient.of(invocation).publicUrl() + invitation.path();
    Output output = invocation.output();
    Map<String, Object> document = new TreeMap<>(more);
    document.putAll(
        Map.of("person", invitation.person(), "url", url, "expires_at", invitation.expiresAt()));
    output.result(
        document,
        () -> {
          output.line(url);
          output.progress(
              "Give this link to %s alone: whoever uses it acts as them. It works once, until %s."
                  .formatted(invitation.person().name(), invitation.expiresAt()));
        });
    return 0;
  }
}
