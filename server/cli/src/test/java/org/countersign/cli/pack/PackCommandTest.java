package org.countersign.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.cli.Cli;
import org.countersign.cli.invocation.Program;
import org.countersign.core.Sha256;
import org.countersign.core.render.Plan;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PackCommandTest {
  private static final String TEAM =
      """
      name: shop
      repositories: [{name: app, url: "https://git.example.org/app.git", gate: ./test.sh}]
      bots:
        - {name: coder, role: worker, harness: command, command: [work]}
        - {name: checker, role: review, harness: command, command: [check]}
      """;

  @TempDir Path folder;
  private Cli cli;
  private Path repo;

  @BeforeEach
  void start() {
    cli = new Cli(folder);
    cli.write("team.yaml", TEAM);
    repo = cli.write("repo/AGENTS.md", "\uFEFF# Mine\r\nNo end").getParent();
    cli.in(repo);
  }

  private Cli.Result render(String... more) {
    return cli.run(
        Stream.concat(
                Stream.of("pack", "render", "--team-file", "../team.yaml", "--json"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** Each file, folder and link, by its path. */
  private static Map<String, String> all(Path root) throws IOException {
    Map<String, String> all = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        all.put(
            root.relativize(path).toString(),
            Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                ? Files.getPosixFilePermissions(path).size() + Sha256.hex(Files.readAllBytes(path))
                : "link: " + Files.isSymbolicLink(path));
      }
    }
    return all;
  }

  @Test
  void checkReportsRenderWritesAndRemoveLeavesNothing() throws IOException {
    Files.createDirectories(repo.resolve(".github/agents"));
    Files.createSymbolicLink(repo.resolve(".codex"), Files.createDirectory(repo.resolve("tools")));
    Files.createSymbolicLink(repo.resolve("CLAUDE.md"), Path.of("AGENTS.md"));
    Files.setPosixFilePermissions(
        repo.resolve("AGENTS.md"), PosixFilePermissions.fromString("rw-------"));
    Map<String, String> original = all(repo);

    assertThat(render("--check").exits(1).json().path("changes")).isNotEmpty();
    assertThat(all(repo)).isEqualTo(original);
    assertThat(render().exits(0).json().path("backup").asString()).isEqualTo("B-1");
    assertThat(Files.readString(repo.resolve("CLAUDE.md")))
        .startsWith("\uFEFF# Mine\r\nNo end\r\n")
        .contains("A halt is final");
    render("--check").exits(0);
    assertThat(render().exits(0).json().path("backup").isNull()).isTrue();

    cli.run("pack", "remove", "--check").exits(1);
    cli.run("pack", "remove").exits(0);
    assertThat(all(repo)).isEqualTo(original);
  }

  @Test
  void theSurfacesAreRememberedAndOneThatIsDroppedGoes() {
    render("--surface", "claude,goose").exits(0);
    render("--check").exits(0);
    assertThat(repo.resolve(".goose")).exists();

    render("--surface", "claude").exits(0);
    assertThat(repo.resolve(".goose")).doesNotExist();
    assertThat(render("--surface", "vim").exits(2).errorCode()).isEqualTo("unknown-surface");
  }

  @ParameterizedTest
  @CsvSource({
    ".claude, ../outside",
    "CLAUDE.md, ../outside/mine.md",
    "CLAUDE.md, nowhere.md",
    ".countersign, ../outside",
    ".codex, .git",
    "CLAUDE.md, run.sh"
  })
  void noLinkIsFollowedOutOfTheTree(String link, String target) throws IOException {
    cli.write("outside/mine.md", "Mine\n");
    cli.write("repo/.git/config", "");
    cli.write("repo/run.sh", "true\n");
    Files.createSymbolicLink(repo.resolve(link), Path.of(target));
    Map<String, String> before = all(folder);

    assertThat(render().exits(1).errorCode()).isEqualTo("link-not-followed");
    assertThat(all(folder)).isEqualTo(before);
  }

  @Test
  void aBrokenFenceInOneFileLeavesAllAsTheyWere() throws IOException {
    cli.write("repo/.github/copilot-instructions.md", "\n<!-- countersign:begin copilot -->\n");
    Map<String, String> before = all(folder);

    assertThat(render().exits(2).err()).contains(".github/copilot-instructions.md:2");
    assertThat(all(folder)).isEqualTo(before);
  }

  @Test
  void aWriteThatFailsHalfWayIsUndone() throws IOException {
    WorkTree tree = new WorkTree(repo.toRealPath());
    Optional<byte[]> text = Optional.of("New".getBytes(UTF_8));
    Plan plan =
        new Plan(
            List.of(
                new Plan.Change(".claude/agents/a.md", Optional.empty(), text),
                new Plan.Change("AGENTS.md", tree.read("AGENTS.md"), text),
                new Plan.Change("CLAUDE.md", Optional.empty(), text)),
            List.of(),
            Set.of());
    cli.write("repo/CLAUDE.md", "Saved in the meantime.");
    Map<String, String> before = all(repo);

    assertThatThrownBy(() -> tree.apply(plan, "restore"))
        .hasMessageContaining("CLAUDE.md could not be written");
    assertThat(all(repo)).isEqualTo(before);
  }

  @Test
  void aBackupIsListedVerifiedAndRestoredUnlessItIsDamaged() throws IOException {
    Map<String, String> original = all(repo);
    render().exits(0);
    Map<String, String> rendered = all(repo);

    cli.run("pack", "backup", "restore", "B-1").exits(0);
    assertThat(all(repo)).isEqualTo(original);
    cli.run("pack", "backup", "restore", "B-2").exits(0);
    assertThat(all(repo)).isEqualTo(rendered);
    JsonNode listed = cli.run("pack", "backup", "list", "--json").exits(0).json();
    assertThat(listed.path("backups"))
        .extracting(each -> each.path("before").asString())
        .containsExactly("restore", "restore", "render");
    cli.run("pack", "backup", "verify").exits(0);

    Files.writeString(Path.of(listed.path("folder").asString(), "B-1/files/AGENTS.md"), "Other");
    assertThat(cli.run("pack", "backup", "verify").exits(1).out()).contains("B-1: AGENTS.md");
    assertThat(cli.run("pack", "backup", "restore", "B-1", "--json").exits(1).errorCode())
        .isEqualTo("backup-damaged");
    assertThat(cli.run("pack", "backup", "restore", "../B-1", "--json").exits(2).errorCode())
        .isEqualTo("backup-unknown");
    assertThat(all(repo)).isEqualTo(rendered);
  }

  @Test
  void aRegionThatShrinksWithAWarningHasARecoveryCopy() throws IOException {
    render().exits(0);
    cli.write("team.yaml", TEAM.replace("./test.sh", "make"));

    render().exits(0);
    assertThat(render("--check").exits(1).json().at("/findings").toString()).contains("preserved");
    String said =
        cli.run("pack", "render", "--team-file", "../team.yaml", "--shrink", "warn").exits(0).out();
    assertThat(Path.of(said.replaceFirst("(?s).*The old text is in ([^\n]*)\\.\n.*", "$1")))
        .content()
        .contains("./test.sh");
    assertThat(repo.resolve("AGENTS.md")).content().doesNotContain("./test.sh");
  }

  @Test
  void removingNamesTheCopyOfARegionThatWasEditedEvenBehindALink() throws IOException {
    Path real = Files.move(repo.resolve("AGENTS.md"), repo.resolve("CLAUDE.md"));
    Files.createSymbolicLink(repo.resolve("AGENTS.md"), Path.of("CLAUDE.md"));
    render().exits(0);
    Files.writeString(real, Files.readString(real).replace("./test.sh", "make lint"));

    String said = cli.run("pack", "remove").exits(0).out();
    assertThat(said).containsOnlyOnce("changed by hand");
    assertThat(Path.of(said.replaceFirst("(?s).*The old text is in ([^\n]*)\\.\n.*", "$1")))
        .content()
        .contains("make lint");
  }

  @Test
  void twoSurfacesMayShareAFolderOfAgents() throws IOException {
    Path agents = Files.createDirectories(repo.resolve(".claude/agents"));
    Files.createSymbolicLink(
        Files.createDirectory(repo.resolve(".github")).resolve("agents"), agents);
    render().exits(0);
    render("--check").exits(0);

    Path coder = agents.resolve("countersign-coder.md");
    String end = "<!-- countersign:end role";
    Files.writeString(coder, Files.readString(coder).replace(end, "Call `lint`.\n" + end));
    render().exits(0);
    assertThat(coder).content().contains("Call `lint`.");
  }

  @Test
  void aBackupIsNotRestoredThroughALinkThatCameLater() throws IOException {
    render().exits(0);
    Files.delete(repo.resolve("CLAUDE.md"));
    Files.createSymbolicLink(repo.resolve("CLAUDE.md"), cli.write("repo/NOTES.md", "Mine\n"));
    Map<String, String> before = all(repo);

    assertThat(cli.run("pack", "backup", "restore", "B-1", "--json").exits(1).errorCode())
        .isEqualTo("link-not-followed");
    assertThat(all(repo)).isEqualTo(before);
  }

  @Test
  void overwritingNeedsCommittedFilesAndLikeARestrictedBotTheServer() {
    Program git = cli.program("git", repo);
    git.run("init", "--quiet");
    assertThat(render("--overwrite").exits(1).err())
        .contains("AGENTS.md would be overwritten, and is in no commit");
    Cli.commit(git);
    assertThat(render("--overwrite").exits(1).errorCode()).isEqualTo("server-needed");
    assertThat(render("--restricted").exits(1).errorCode()).isEqualTo("server-needed");

    git.run("update-index", "--assume-unchanged", "AGENTS.md");
    cli.write("repo/AGENTS.md", "Changed");
    assertThat(render("--overwrite").exits(1).errorCode()).isEqualTo("file-not-committed");
    assertThat(repo.resolve(".claude")).doesNotExist();
  }

  @Test
  void theHomeFolderIsRefused() throws IOException {
    Path home = Files.createDirectory(folder.resolve("user"));

    assertThat(render("--dir", home.toString()).exits(2).err()).contains("home folder");
  }
}
