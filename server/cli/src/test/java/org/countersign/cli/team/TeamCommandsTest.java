package org.countersign.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.FakeServer;
import org.countersign.cli.ServedTest;
import org.countersign.cli.Views;
import org.countersign.core.task.RepositoryCheckView;
import org.countersign.core.team.Applied;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TeamCommandsTest extends ServedTest {
  private static final String SET_SECRET = "PUT /teams/shop/secrets/MAIN_KEY";

  @Test
  void applySendsTheFilesFolderAndSaysWhatIsMissing() {
    cli.write(
        "teams/shop.yaml", "name: shop\nrepositories: [{name: app, url: ../app, gate: make}]\n");
    server.on(
        "POST /teams",
        new Applied(
            "shop",
            true,
            true,
            false,
            List.of("+ name"),
            List.of("MAIN_KEY"),
            List.of("No bots."),
            List.of(),
            null));
    assertThat(cli.run("apply", "teams/shop.yaml").exits(0).out())
        .contains(
            "Created the team shop.", "+ name", "No bots.", "secret set MAIN_KEY --team shop");
    cli.run("apply", "teams/shop.yaml", "--dry-run").exits(0);
    List<JsonNode> sent = server.bodiesOf("POST /teams");
    assertThat(sent).map(body -> body.get("dry_run").asBoolean()).containsExactly(false, true);
    assertThat(sent.getFirst().get("directory").asString()).isEqualTo(cli.folder + "/teams");
  }

  @Test
  void aFaultyTeamFileIsRefusedWithNoServer() {
    cli.write("team.yaml", "budget:\n\tdaily: 5\n");
    assertThat(cli.run("apply", "team.yaml", "--home", "none").exits(2).err())
        .contains("team.yaml", "line 2", "indent with spaces");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,''", "UTF-8,\ufeff", "UTF-16LE,\ufeff", "UTF-16BE,\ufeff"})
  void aSecretLosesItsMarkAndOneLineEndOnly(String charset, String mark) {
    server.on(SET_SECRET, Map.of("applied", true));
    cli.input((mark + " plum\r\nriver\r\n\r\n").getBytes(Charset.forName(charset)));
    Cli.Result result = cli.run("secret", "set", "MAIN_KEY").exits(0);
    assertThat(server.bodiesOf(SET_SECRET).getFirst().get("value").asString())
        .isEqualTo(" plum\nriver\n");
    assertThat(result.out() + result.err()).doesNotContain("plum");
  }

  @Test
  void anEmptySecretOrOneInAnArgumentIsRefused() {
    cli.input("\n".getBytes(UTF_8));
    assertThat(cli.run("secret", "set", "MAIN_KEY", "--json").exits(2).errorCode())
        .isEqualTo("empty-secret");
    assertThat(cli.run("secret", "set", "MAIN_KEY", "plum").exits(2).err()).doesNotContain("plum");
    assertThat(server.bodiesOf(SET_SECRET)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"GREEN,0", "RED,1", "ERROR,3"})
  void aRepositoryCheckIsFollowedAndNamesRefusedHosts(RepositoryCheckView.State state, int status) {
    String path = "/teams/shop/checks/" + Views.RUN;
    server
        .on(
            "POST /teams/shop/checks",
            Map.of("checks", List.of(check(RepositoryCheckView.State.RUNNING))))
        .on("GET " + path, check(RepositoryCheckView.State.RUNNING), check(state))
        .on("GET " + path + "/logs?after=0", Views.log(0), Views.log(1, "Tests run: 3\n"))
        .on("GET " + path + "/logs?after=1", Views.log(1));
    Cli.Result result = cli.run("repo", "check").exits(status);
    assertThat(result.err()).contains("Tests run: 3");
    assertThat(result.out())
        .contains(
            "files.test:443, asked for by gate",
            "portal.test:443, by gate: 812 bytes sent, 20,480 received");
  }

  @Test
  void teamsHarnessesAndTheKeyAreShown() {
    var claude = Map.of("name", "claude", "version", "2.1", "installed", true);
    server
        .on("GET /teams/shop", FakeServer.team("shop", "coder"))
        .on("GET /teams/shop/ledger/key", Map.of("key", "shop+id+key"))
        .on("GET /harnesses", Map.of("harnesses", List.of(claude)))
        .on("POST /harnesses/claude/install", claude);
    assertThat(cli.run("team", "show").exits(0).out())
        .contains("coder: worker", "MAIN_KEY: not set");
    assertThat(cli.run("ledger", "key").exits(0).out()).isEqualTo("shop+id+key\n");
    assertThat(cli.run("harness", "list").exits(0).out()).containsPattern("claude +2.1 +yes");
    assertThat(cli.run("harness", "install", "claude").exits(0).out())
        .contains("claude 2.1 is installed");
  }

  private static RepositoryCheckView check(RepositoryCheckView.State state) {
    return new RepositoryCheckView(
        Views.RUN, "app", state, "", Views.HEAD, List.of(Views.gateRun()));
  }
}
