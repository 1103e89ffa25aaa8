package org.countersign.acceptance;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.task.TaskView;

/** A team with something on each of its pages. Its bots are scripts, and its model the stand-in. */
final class Showcase {
  static final String TEAM = "payments";
  private static final String WITHOUT_CODE = "town-hall";

  private static final String KEY = "a dummy key";
  private static final String ORDERS =
      """
      package shop.orders;

      import java.util.List;

      /** A customer's orders, newest first. */
      public final class OrderList {
        private final OrderStore store;

        public OrderList(OrderStore store) {
          this.store = store;
        }

        public List<Order> of(Customer customer) {
          return store.newest(customer);
        }
      }
      """;
  private static final String WORKER =
      """
      ask() { curl -s -o /dev/null "$ANTHROPIC_BASE_URL/v1/messages" -d '{"model": "large", "max_tokens": 20, "messages": [{"role": "user", "content": "'$1'"}]}'; }
      ask plan; ask work
      case $(cat "$COUNTERSIGN_BRIEF") in
        *'Page the order'*)
          sed -i 's/of(Customer customer)/of(Customer customer, int page)/; s/newest(customer)/newest(customer, page * PAGE_SIZE, PAGE_SIZE)/
            s/^  private final OrderStore/  static final int PAGE_SIZE = 50;\\n\\n&/' src/OrderList.java
          printf '# Orders\\n\\nA page holds at most 50 orders.\\n' > docs/orders.md
          echo '- [Orders](orders.md)' >> docs/index.md
          %s;;
        *'how invoices'*) echo Done. >> docs/note.md
          echo '{"summary": "The note says how invoices are numbered.", "remember": ["Credit notes share the numbers of invoices."]}' > "$COUNTERSIGN_RESULT";;
        *'refund'*) %s;;
        *'exchange rates'*) curl -sf https://rates.example.org/today || exit 1;;
        *'timeout'*) echo 'timeout = 30' > settings.conf;;
        *) echo Done. >> docs/note.md;;
      esac
      """
          .formatted(
              SampleTeam.status(
                  "done", "The order list now takes a page number, and reads 50 orders at a time."),
              SampleTeam.options(
                  "Should a partial refund also return the shipping fee?",
                  "Return it in proportion to the goods",
                  "Keep it unless all goods come back"));

  private static final String LEAD =
      """
      curl -s -o /dev/null "$COUNTERSIGN_CONNECTOR_COUNTERSIGN" -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params":
        {"name": "draft_brief", "arguments": {"brief": "Paths: docs/**\\nObjective: Explain how refunds are booked."}}}'
      echo 'I have drafted one brief for it. The refund itself still waits for your choice.'
      """;

  private static Showcase shared;

  final Installation installation;
  final SampleTeam team;
  final TaskView ready;
  private final List<String> tasks = new ArrayList<>();
  private final List<String> requests = new ArrayList<>();

  /** On a server of its own, so that no other test's teams and people are on its pages. */
  static synchronized Showcase shared() {
    if (shared == null) {
      Installation installation = new Installation();
      Runtime.getRuntime().addShutdownHook(new Thread(installation::close));
      installation.up();
      shared = on(installation);
    }
    return shared;
  }

  static Chromium chromium() {
    return new Chromium(() -> shared().installation);
  }

  static Showcase on(Installation installation) {
    try (StandInModel model = StandInModel.start(KEY, call -> Reply.text("ok"))) {
      return new Showcase(installation, model);
    }
  }

  private Showcase(Installation installation, StandInModel model) {
    this.installation = installation;
    installation.cli("redteam").exits(0);
    team =
        new SampleTeam(installation, TEAM)
            .push("src/OrderList.java", ORDERS)
            .worker(WORKER)
            .gate("echo 'Tests run: 42, failures: 0'")
            .reviewer(
                "if grep -q PAGE_SIZE src/OrderList.java; then %s; else %s; fi"
                    .formatted(
                        SampleTeam.verdict(
                            "approve",
                            "$COUNTERSIGN_COMMIT",
                            "src/OrderList.java:16: A negative page reaches the store, which refuses it. A check here would give a clearer error."),
                        SampleTeam.APPROVE));
    team.file.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "anthropic",
                "base_url",
                model.url().toString(),
                "key_secret",
                "MAIN_KEY",
                "prices",
                Map.of("large", Map.of("input", 3000, "output", 15000)))));
    team.file.put(
        "budget", Map.of("per_day", Map.of("cost", 20), "per_month", Map.of("cost", 200)));
    team.file.put(
        "connectors",
        List.of(
            Map.of(
                "name",
                "wiki",
                "url",
                "https://wiki.example.org/mcp",
                "pins",
                Map.of("search", "5e".repeat(32)))));
    team.worker.put("provider", "main");
    team.bot("chief", "lead")
        .putAll(Map.of("harness", "command", "command", List.of("sh", "-c", LEAD)));
    team.apply().secret("MAIN_KEY", KEY);
    team.cli(
            "page",
            "add",
            SampleTeam.write(
                    team.folder().resolve("page.md"),
                    "Invoices are numbered by year, as T-1 describes. A number is never used twice.")
                .toString(),
            "--title",
            "Numbers of invoices",
            "--path",
            "docs/**")
        .exits(0);
    team.approve(run("docs/**", "Describe how invoices are numbered."));
    run("**", "Support a partial refund.");
    run("**", "Fetch the daily exchange rates.");
    TaskView outside = run("docs/**", "Explain the payment timeout.");
    ready = run("src/**, docs/**", "Page the order list.");
    request(
        "waiver",
        "request",
        "--task",
        outside.id(),
        "--reason",
        "The setting belongs to it.",
        "--ticket",
        "OPS-214");
    request(
        "clearance",
        "request",
        "--act",
        "deploy",
        "--target",
        "prod/eu",
        "--digest",
        "sha256:" + "5e".repeat(32),
        "--reason",
        "The autumn release.");
    team.cli(
            "schedule",
            "add",
            "0 9 1 1 *",
            "--zone",
            "Europe/Zurich",
            "--remind",
            "Renew the payment certificate.")
        .exits(0);
    Path decisions =
        SampleTeam.write(
            team.folder().resolve("decisions.md"),
            "D-1 2026-03-02 - — Keep the old route\n  Why: Shops still call it.\n");
    team.cli("import", "wouf", decisions.toString()).exits(0);
    String halt =
        team.cli("halt", "raise", "--task", "T-2", "--reason", "Ask the legal department first.")
            .exits(0)
            .json()
            .path("id")
            .asString();
    installation
        .cliWithInput("Page all lists, then describe them.", "goal", "propose", "-", "--team", TEAM)
        .exits(0);
    String plan =
        SampleTeam.planned("lists", "src/**", "none", "Page the invoice list.")
            + SampleTeam.planned("manual", "docs/**", "lists", "Describe the paging.");
    installation.cliWithInput(plan, "goal", "plan", "G-1", "-", "--team", TEAM).exits(0);
    team.cli("halt", "retract", halt, "--reason", "They have answered.").exits(0);
    team.cli("lead", "say", "Have somebody explain how refunds are booked.").exits(0);
    SampleTeam office = new SampleTeam(installation, WITHOUT_CODE).kept("documents").apply();
    Path notice =
        SampleTeam.write(
            office.folder().resolve("notice.md"), "# Opening hours\n\nWe open at nine.\n");
    office.cli("file", "upload", notice.toString()).exits(0);
    team.pairWith(office);
    office
        .send("question", "Which reference must a payment of a fee carry?", "--to", TEAM)
        .send(
            "knowledge",
            "A fee is due thirty days after its notice.",
            "--to",
            TEAM,
            "--name",
            "fees.md")
        .carryTo(team);
    team.cli("envelope", "apply", "E-1").exits(0);
    team.send("answer", "The number of the invoice.", "--reply-to", "E-1");
    installation.cli("backup", "create").exits(0);
  }

  /** All that its people and bots wrote is in this file, or in the team's. */
  String typed() throws IOException {
    return Files.readString(
            Installation.CHECKOUT.resolve(
                "acceptance/src/test/java/" + getClass().getName().replace('.', '/') + ".java"))
        + Json.write(team.file);
  }

  private TaskView run(String paths, String objective) {
    TaskView task =
        team.run(
            "Paths: %s\nObjective: %s\nAcceptance criteria:\n- The tests pass.\n"
                .formatted(paths, objective));
    tasks.add(task.id());
    return task;
  }

  private void request(String... command) {
    requests.add(team.cli(command).exits(0).json().path("id").asString());
  }

  /**
   * Every route of the console, read from its classes, with each of this team's tasks and requests.
   */
  List<String> addresses() {
    return new ClassFileImporter()
        .importPath(Installation.CHECKOUT.resolve("web-ui/target/classes")).stream()
            .flatMap(type -> type.tryGetAnnotationOfType("com.vaadin.flow.router.Route").stream())
            .map(route ->
                ("/" + route.get("value").orElseThrow()).replaceAll("\\(.*?\\)(?=/|$)", ""))
            .flatMap(this::filled)
            .sorted()
            .toList();
  }

  private Stream<String> filled(String route) {
    String address =
        route
            .replaceAll("/:\\w+\\?", "")
            .replace(":team", route.contains("/files") ? WITHOUT_CODE : TEAM)
            .replace(":index", "3")
            .replace(":peer", WITHOUT_CODE)
            .replace("/threads/:envelope", "/threads/E-1")
            .replace("/quarantine/:envelope", "/quarantine/E-2")
            .replace("/goals/:id", "/goals/G-1")
            .replace("/decisions/:id", "/decisions/DEC-1")
            .replace("/knowledge/:page", "/knowledge/K-1")
            .replaceFirst("/search$", "/search?words=invoice")
            .replace(":organisation", "default");
    if (address.endsWith("/tasks/:id") || address.endsWith("/requests/:id")) {
      return (address.contains("/tasks/") ? tasks : requests)
          .stream().map(id -> address.replace(":id", id));
    }
    if (address.contains(":")) {
      throw new AssertionError("Give Showcase a value for each parameter of " + route);
    }
    return Stream.of(address);
  }
}
