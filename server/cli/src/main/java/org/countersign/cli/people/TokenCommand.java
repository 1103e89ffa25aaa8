package org.countersign.cli.people;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code token}. */
@Command(
    name = "token",
    description = "Make, list and revoke named API tokens.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListAll.class,
      TokenCommand.Revoke.class
    })
public final class TokenCommand {
  enum Scope implements Named {
    READ,
    WORK,
    APPROVE,
    ADMIN
  }

  record Token(
      String id,
      String name,
      String person,
      String owner,
      boolean service,
      List<String> scopes,
      @Nullable String team,
      String createdAt,
      String expiresAt,
      @Nullable String usedAt) {}

  record TokenList(List<Token> tokens) {}

  record Made(String token, Token details) {}

  record Form(
      String name, List<Scope> scopes, String expires, @Nullable String team, boolean service) {}

  @Command(name = "create", description = "Print a new token, which acts as you within its scopes.")
  static final class Create implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "What it is for, such as nightly-build.")
    private String name = "";

    @Option(
        names = "--scope",
        paramLabel = "SCOPE",
        split = ",",
        description = "work, approve or admin. Every token may read.")
    private List<String> scopes = new ArrayList<>();

    @Option(
        names = "--expires",
        paramLabel = "WHEN",
        description = "Such as 12h, 30d or a day. Default: 90d.")
    private String expires = "90d";

    @Option(
        names = "--team",
        paramLabel = "TEAM",
        description = "The only team that it sees. Default: all of yours.")
    private @Nullable String team;

    @Option(
        names = "--service",
        description = "For a program. It can never do what needs a person.")
    private boolean service;

    Create(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      List<Scope> wanted =
          scopes.stream().map(word -> Choice.of(Scope.class, word, "a scope")).toList();
      Made made =
          ApiClient.of(invocation)
              .post("/tokens", new Form(name, wanted, expires, team, service), Made.class);
      Output output = invocation.output();
      output.result(
          made,
          () -> {
            output.line(made.token());
            output.progress(
                "It is shown only now, and works until %s. With --server, put it in COUNTERSIGN_TOKEN."
                    .formatted(made.details().expiresAt()));
          });
      return 0;
    }
  }

  @Command(name = "list", description = "List your named tokens that work.")
  static final class ListAll implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--all", description = "Everybody's, for an admin or auditor.")
    private boolean all;

    ListAll(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      TokenList list = ApiClient.of(invocation).get("/tokens?all=" + all, TokenList.class);
      Output output = invocation.output();
      output.result(
          list,
          () ->
              output.table(
                  List.of("NAME", "OWNER", "KIND", "SCOPES", "TEAM", "EXPIRES", "LAST USED", "ID"),
                  list.tokens().stream().map(ListAll::row).toList(),
                  "There is no named token."));
      return 0;
    }

    private static List<String> row(Token token) {
      return List.of(
          token.name(),
          token.owner(),
          token.service() ? "service" : "personal",
          String.join(",", token.scopes()),
          Objects.requireNonNullElse(token.team(), "all"),
          token.expiresAt(),
          token.usedAt() == null ? "never" : token.usedAt().substring(0, 10),
          token.id());
    }
  }

  @Command(name = "revoke", description = "End a named token.")
  static final class Revoke implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "TOKEN",
        description = "Its name or id. An admin names another's by id.")
    private String token = "";

    Revoke(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      Token ended =
          ApiClient.of(invocation)
              .post(ApiClient.path("/tokens/%s/revoke", token), Map.of(), Token.class);
      Output output = invocation.output();
      output.result(
          ended, () -> output.line("The token %s no longer works.".formatted(ended.name())));
      return 0;
    }
  }
}
