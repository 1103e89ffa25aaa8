package org.countersign.app.quarantine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.authority.Inbox;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.LeadTool;
import org.countersign.app.lead.LeadTools;
import org.countersign.app.lead.McpServer;
import org.countersign.app.memory.Memory;
import org.countersign.app.memory.Pages;
import org.countersign.app.memory.Remembering;
import org.countersign.app.notify.Rounds;
import org.countersign.app.notify.Webhooks;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.PermitChanges;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.browse.Search;
import org.countersign.core.envelope.Body;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.countersign.core.task.RunView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looks for a peer's word in all that a bot, a client or a notice can get. */
class HeldContentTest {
  private static final String WORD = "zwetschge";
  private static final String TEXT = "Quince jam needs a " + WORD;
  private static final String BRIEF = "Paths: docs/**\nObjective: Write of quince jam.";

  @TempDir Path folder;

  private final List<String> notices = new CopyOnWriteArrayList<>();
  private HttpServer receiver;
  private Exchange exchange;
  private TestTeam team;
  private Remembering memory;

  @BeforeEach
  void start() throws IOException {
    exchange = new Exchange(folder);
    team = exchange.birch.team();
    memory = new Remembering(team);
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        call -> {
          notices.add(new String(call.getRequestBody().readAllBytes(), UTF_8));
          call.sendResponseHeaders(204, -1);
          call.close();
        });
    receiver.start();
    String address = "127.0.0.1:" + receiver.getAddress().getPort();
    get(PermitChanges.class).add(team.first, null, address);
    get(Webhooks.class).add(team.first, new WebhookForm("chat", "http://" + address, null));
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  @Test
  void itReachesNoReaderUntilItIsAppliedAndThenAsThePeersData() {
    String knowledge = exchange.arrive(new Body.Knowledge(WORD + ".md", TEXT));
    List<String> held =
        List.of(
            knowledge,
            exchange.arrive(new Body.Brief(WORD, BRIEF + " " + TEXT)),
            exchange.arrive(new Body.Question(WORD, TEXT, TEXT)),
            exchange.arrive(new Body.Result(WORD, "blocked " + TEXT, null, null)),
            exchange.arrive(new Body.Answer(WORD, TEXT)));
    exchange.decline(held.getLast(), "It is not for us.");
    new Rounds(team.first).run();
    String before = team.ready(BRIEF);

    assertThat(held).allSatisfy(id -> assertThat(Json.write(exchange.read(id))).contains(WORD));
    assertThat(notices).hasSize(4).allMatch(notice -> notice.contains("apply-envelope"));
    assertThat(readers(before, held))
        .allSatisfy((reader, got) -> assertThat(got).as(reader).doesNotContainIgnoringCase(WORD));
    assertThat(memory.find(WORD)).isEmpty();
    assertThat(inLedger(WORD)).isEmpty();
    assertThat(memory.tablesWith(WORD)).containsExactly("envelope");

    String page = exchange.apply(knowledge);
    Map<String, String> after = readers(team.ready(BRIEF), List.of());

    assertThat(memory.find(WORD)).containsExactly("page " + page);
    assertThat(inLedger(WORD)).singleElement().asString().contains("page-received", "alder");
    assertThat(after.get("worker"))
        .containsPattern(
            "(?s)rank=\"content\">\npage K-1 of \\S+ \\(from the peer alder, [^\n]*binds nobody[^\n]*\n> "
                + TEXT
                + "\n</quoted");
    assertThat(after.get("reviewer")).doesNotContain(WORD);
    for (String reader :
        List.of(
            "pages",
            "search",
            "lead search_memory",
            "lead read_page",
            "client search_memory",
            "client read_page")) {
      assertThat(after.get(reader)).as(reader).contains(WORD, "\"peer\":\"alder\"");
    }
  }

  private Map<String, String> readers(String task, List<String> envelopes) {
    Caller person = team.first;
    Map<String, String> got = new TreeMap<>();
    got.put("worker", memory.prompt(task, RunView.Kind.WORKER));
    got.put("reviewer", memory.prompt(task, RunView.Kind.REVIEW));
    got.put("notices", notices.toString());
    got.put("inbox", Json.write(get(Inbox.class).of(person)));
    got.put("pages", Json.write(get(Pages.class).list(person, team.name, true)));
    got.put("search", Json.write(get(Memory.class).search(person, team.name, "quince", "", 0, 20)));
    got.put("list", Json.write(get(Threads.class).envelopes(person, team.name, true, "")));
    got.put("threads", Json.write(get(Threads.class).list(person, team.name, "")));
    for (String id : envelopes) {
      got.put("thread " + id, Json.write(get(Threads.class).get(person, team.name, id)));
      got.put(
          "token " + id,
          Json.write(get(Quarantine.class).get(Exchange.token(person), team.name, id)));
    }
    Map.of(
            "lead",
                Asker.lead(
                    person, team.name, new Asker.Bot("lead", DataClass.SECRET, UUID.randomUUID())),
            "client", Asker.person(person, team.name))
        .forEach((who, asker) ->
            get(LeadTools.class).offeredTo(asker).stream()
                .filter(tool -> tool.effect() == LeadTool.Effect.READS)
                .forEach(tool ->
                    got.put(
                        who + " " + tool.name(),
                        Stream.of("quince", "K-1", "E-1", task)
                            .map(value -> call(asker, tool, value))
                            .collect(Collectors.joining()))));
    return got;
  }

  private static String call(Asker asker, LeadTool tool, String value) {
    Map<String, String> arguments =
        tool.parameters().stream()
            .filter(LeadTool.Parameter::required)
            .collect(Collectors.toMap(LeadTool.Parameter::name, _ -> value));
    String call =
        Json.write(
            Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", tool.name(), "arguments", arguments)));
    return Json.MAPPER
        .readTree(get(McpServer.class).answer(asker, call).orElseThrow())
        .at("/result/content/0/text")
        .asString("");
  }

  private List<String> inLedger(String word) {
    return get(LedgerBrowser.class)
        .list(team.first, team.name, new Search("", "", "", "", "", word), "", 50)
        .entries()
        .stream()
        .map(Json::write)
        .toList();
  }
}
