package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.team.TeamChanges;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSearchTest {
  private static String teamFile(Object url, int port, boolean webSearch) {
    return """
    name: core
    repositories: [{name: app, url: '%s', gate: 'true'}]
    providers: [{name: local, api: anthropic, base_url: 'http://127.0.0.1:%d', receives: secret}]
    bots:
    - name: coder
      role: worker
      harness: command
      provider: local
      web_search: %s
      command:
      - sh
      - -c
      - |
        for call in 1 2; do
          curl -s $ANTHROPIC_BASE_URL/v1/messages -d '{"tools": [{"type": "web_search_20250305"}]}'
        done
    - {name: checker, role: review, harness: command, command: ['true']}
    """
        .formatted(url, port, webSearch);
  }

  @ParameterizedTest
  @CsvSource({
    "false, '', false",
    "true, '', true",
    "true, 'Data class: confidential', false",
    "true, 'Sandbox ceiling:¶- web_search: false', false"
  })
  void theNarrowedSandboxDecidesAndTheLogSaysOnceWhatWasRemoved(
      boolean asked, String field, boolean allowed, @TempDir Path folder) throws IOException {
    List<String> bodies = new CopyOnWriteArrayList<>();
    HttpServer provider =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    provider.createContext(
        "/",
        exchange -> {
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    provider.start();
    try {
      TestTeam team = new TestTeam(folder);
      String file = teamFile(team.repository.get("url"), provider.getAddress().getPort(), asked);
      get(TeamChanges.class).apply(team.first, file, "team.yaml", null, false);
      String task = team.submit(TestTeam.BRIEF + "\n" + field.replace('¶', '\n'));
      team.step();

      assertThat(bodies).hasSize(2).allMatch(body -> body.contains("web_search") == allowed);
      String log = get(Tasks.class).logs(team.first, team.name, task, 0).toString();
      assertThat(log.split("countersign: Removed from a model call", -1)).hasSize(allowed ? 1 : 2);
    } finally {
      provider.stop(0);
    }
  }
}
