package org.countersign.core.dependency;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.core.dependency.Commit.gaps;
import static org.countersign.core.dependency.Commit.pinned;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class InventoryTest {
  private static final String PARENT =
      """
      <project><groupId>g</groupId><artifactId>root</artifactId><version>${revision}</version>
        <properties><revision>1-SNAPSHOT</revision><v>1.0</v></properties>
        <dependencyManagement><dependencies>
          <dependency><groupId>x</groupId><artifactId>lib</artifactId><version>${v}</version></dependency>
        </dependencies></dependencyManagement>
      </project>
      """;

  private static String child(String body) {
    return "<project><parent><groupId>g</groupId><artifactId>root</artifactId><version>${revision}</version></parent><artifactId>a</artifactId>%s</project>"
        .formatted(body);
  }

  @ParameterizedTest
  @EnumSource
  void readsEachFormatHoweverAnEditorSavedIt(Sample sample) {
    Inventory read = Commit.of(sample.path, sample.text);

    assertThat(pinned(read)).containsExactlyInAnyOrder(sample.pinned.split(", ", -1));
    assertThat(gaps(read)).containsExactlyInAnyOrder(sample.gaps.split(", ", -1));
    for (byte[] saved :
        List.of(
            ("\uFEFF" + sample.text.replace("\n", "\r\n")).getBytes(UTF_8),
            sample.text.getBytes(UTF_16))) {
      assertThat(Inventory.of(new Commit(Map.of(sample.path, saved)))).isEqualTo(read);
    }
  }

  @Property(tries = 600, seed = "7")
  void aDamagedFileGivesGapsAndHarmlessNamesButNoFailure(
      @ForAll Sample sample,
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 99_999) Integer> edits) {
    String pieces = "\"'{}[]<>@/\\:#=&*$()\n \0\u202e.-%!";
    StringBuilder text = new StringBuilder(sample.text);
    for (int edit : edits) {
      int at = edit % text.length();
      text.replace(
          at,
          Math.min(text.length(), at + edit % 7),
          String.valueOf(pieces.charAt(edit % pieces.length())));
    }

    Inventory read = Commit.of(sample.path, text.toString());

    assertThat(pinned(read))
        .allMatch(label -> label.matches("[\\w@/.:~-]+ [\\w.+!-]+") && !label.contains("/../"));
    assertThat(read.gaps()).allMatch(gap -> Printable.line(gap.sentence()).equals(gap.sentence()));
    assertThat(read.since(read)).isEqualTo(new Inventory(List.of(), List.of(), List.of()));
  }

  @Test
  void aChildsPropertyMovesWhatItsParentManagesAndOwnModulesAreLeftOut() {
    Inventory base = Commit.of("pom.xml", PARENT, "a/pom.xml", child(""));
    String uses =
        "<dependencies><dependency><groupId>x</groupId><artifactId>lib</artifactId></dependency><dependency><groupId>${project.groupId}</groupId><artifactId>root</artifactId><version>${project.version}</version></dependency></dependencies>";

    Inventory moved =
        Commit.of("pom.xml", PARENT, "a/pom.xml", child("<properties><v>0.9</v></properties>"))
            .since(base);
    Inventory used = Commit.of("pom.xml", PARENT, "a/pom.xml", child(uses)).since(base);

    assertThat(moved.dependencies())
        .extracting(Dependency::label, Dependency::file)
        .containsExactly(tuple("x:lib 0.9", "a/pom.xml"));
    assertThat(pinned(used)).containsExactly("x:lib 1.0");
    assertThat(used.gaps()).isEmpty();
  }

  @Test
  void aProjectThatTakesAStrangersNameDoesNotHideItsRelease() {
    String lib = "<groupId>x</groupId><artifactId>lib</artifactId><version>1.0</version>";
    for (String use :
        List.of(
            "<dependencies><dependency>%s</dependency></dependencies>", "<parent>%s</parent>")) {
      String app = "<project><groupId>%s</groupId>" + use.formatted(lib) + "</project>";
      String other = "<project>" + lib + "</project>";

      assertThat(gaps(Commit.of("pom.xml", app.formatted("g"), "other/pom.xml", other)))
          .containsExactly("source x:lib");
      assertThat(gaps(Commit.of("pom.xml", app.formatted("x.app"), "other/pom.xml", other)))
          .isEmpty();
    }
  }

  @Test
  void anExactVersionOfAWorkspacesOwnPackageIsNotAskedOfARegistry() {
    String asks = "{\"dependencies\": {\"own\": \"%s\"}}";
    String own = "{\"name\": \"own\", \"version\": \"1.1.0\"}";
    String lock = "{\"packages\": {\"node_modules/own\": {\"link\": true, \"resolved\": \"own\"}}}";
    Inventory linked =
        Commit.of(
            "app/package.json", asks.formatted("1.1.0"),
            "own/package.json", own,
            "package-lock.json", lock);

    assertThat(linked.dependencies()).isEmpty();
    assertThat(linked.gaps()).isEmpty();
    assertThat(
            gaps(Commit.of("app/package.json", asks.formatted("1.1.0"), "own/package.json", own)))
        .containsExactly("unpinned own 1.1.0");
    assertThat(
            pinned(Commit.of("app/package.json", asks.formatted("1.0.0"), "own/package.json", own)))
        .containsExactly("own 1.0.0");
  }

  @Test
  void aFirstRangeForAPackageThatWasLockedAlreadyIsTold() {
    String lock = "{\"packages\": {\"node_modules/pad\": {\"version\": \"2.0.0\"}}}";
    String asks = "{\"dependencies\": {\"pad\": \"<2\"}}";
    Inventory asked = Commit.of("package-lock.json", lock, "package.json", asks);

    assertThat(gaps(asked.since(Commit.of("package-lock.json", lock))))
        .containsExactly("lock-behind pad <2");
    assertThat(gaps(asked.since(Commit.of()))).isEmpty();
    assertThat(gaps(Commit.of("package-lock.json", lock, "a/package.json", asks).since(asked)))
        .isEmpty();
  }

  @Test
  void aSourceThatChangesOnlyWhereItIsNotShownIsToldAgain() {
    for (String address :
        List.of(
            "https://files.example.org/get?file=",
            "https://files.example.org/" + "a".repeat(200))) {
      Inventory base = Commit.of("requirements.txt", "lib @ " + address + "1");

      assertThat(Commit.of("requirements.txt", "lib @ " + address + "2").since(base).gaps())
          .hasSize(1);
    }
  }

  @Test
  void onePackageHasOnlySoManyVersions() {
    Inventory read =
        Commit.of(
            "requirements.txt",
            IntStream.range(0, 1000).mapToObj(i -> "lib==" + i).collect(Collectors.joining("\n")));

    assertThat(pinned(read)).hasSize(250);
    assertThat(gaps(read)).containsExactly("unreadable requirements.txt");
  }

  /**
   * Each would take from minutes to hours if the long part were gone through for each short one.
   */
  @ParameterizedTest
  @ValueSource(strings = {"pom.xml", "uv.lock", "Pipfile"})
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongPartIsNotReadAgainForEachShortOne(String path) {
    String name = "a".repeat(4_000_000);
    String text =
        switch (path) {
          case "pom.xml" ->
              "<project><parent><version>1</version>%s</parent>%s</project>"
                  .formatted(
                      "<a/>".repeat(200_000),
                      "<plugin><artifactId>%s</artifactId></plugin>"
                          .formatted("${project.parent.version}".repeat(20))
                          .repeat(4_000));
          case "uv.lock" ->
              "[[package]]\nname = '%s'\nwheels = [%s]".formatted(name, "{},".repeat(50_000));
          default -> "[packages]\n%s = [%s]".formatted(name, "'*',".repeat(150_000));
        };

    assertThat(Commit.of(path, text).gaps()).isNotEmpty();
  }

  @Test
  void filesOfAnyNameAreFollowed() {
    assertThat(
            pinned(
                Commit.of(
                    "pom.xml", "<project><modules><module>m/other.xml</module></modules></project>",
                    "m/other.xml", PARENT,
                    "requirements.txt", "-r sub/more.cfg",
                    "sub/more.cfg", "-r ../requirements.txt\nflat==2.0")))
        .containsExactlyInAnyOrder("x:lib 1.0", "flat 2.0");
  }

  @Test
  void theNearestLockSettlesARangeAndMustMoveWithIt() {
    String lock = "{\"packages\": {\"node_modules/pad\": {\"version\": \"%s\"}}}";
    String asks = "{\"dependencies\": {%s}}";
    Inventory base =
        Commit.of(
            "package-lock.json",
            lock.formatted("1.3.0"),
            "web/package.json",
            asks.formatted("\"pad\": \"^1\""));

    Inventory behind =
        Commit.of(
                "package-lock.json",
                lock.formatted("1.3.0"),
                "web/package.json",
                asks.formatted("\"pad\": \"^2\", \"new\": \"^1\""))
            .since(base);
    Inventory moved =
        Commit.of(
                "package-lock.json",
                lock.formatted("2.0.0"),
                "web/package.json",
                asks.formatted("\"pad\": \"^2\""))
            .since(base);

    assertThat(base.gaps()).isEmpty();
    assertThat(gaps(behind)).containsExactly("unpinned new ^1", "lock-behind pad ^2");
    assertThat(pinned(moved)).containsExactly("pad 2.0.0");
    assertThat(moved.gaps()).isEmpty();
  }

  @Test
  void onlyAnEditOfAFileThatIsNotReadIsToldAgain() {
    Inventory base = Commit.of("build.gradle", "a", ".npmrc", "a", "go.mod", "nonsense");

    assertThat(
            gaps(
                Commit.of(
                        "build.gradle",
                        "b",
                        ".npmrc",
                        "a",
                        "go.mod",
                        "other nonsense",
                        "node_modules/x/package.json",
                        "{}")
                    .since(base)))
        .containsExactly(
            "unreadable go.mod",
            "unsupported build.gradle",
            "unsupported node_modules/x/package.json");
  }

  @Test
  void whatPassesALimitIsUnreadable() {
    Map<String, String> files =
        Map.of(
            "a/pom.xml",
            "<project>" + "<a>".repeat(101) + "</a>".repeat(101) + "</project>",
            "b/pom.xml",
            "<!DOCTYPE project [<!ENTITY v \"1\">]><project/>",
            "package.json",
            "{\"a\":".repeat(101) + "1" + "}".repeat(101),
            "Cargo.toml",
            "a = " + "[".repeat(50_000) + "]".repeat(50_000),
            "uv.lock",
            "a = " + "{a=".repeat(50_000) + "1" + "}".repeat(50_000),
            "a/pnpm-lock.yaml",
            "a: " + "[".repeat(101) + "]".repeat(101),
            "b/pnpm-lock.yaml",
            "a: &a [1]\nb: [*a, *a]",
            "Pipfile.lock",
            "{\"a\": [" + "{},".repeat(500_000) + "{}]}",
            "requirements.txt",
            " ".repeat(Reading.LARGEST_FILE + 1));

    files.forEach((path, text) ->
        assertThat(gaps(Commit.of(path, text))).containsExactly("unreadable " + path));
  }

  @Test
  void aLongDottedKeyIsReadWithoutRecursion() {
    assertThat(
            pinned(
                Commit.of(
                    "Cargo.toml", "a.".repeat(50_000) + "a = 1\n[dependencies]\nlib = \"=1.0.0\"")))
        .containsExactly("lib 1.0.0");
  }

  @Test
  void propertiesThatGrowOrCircleGiveNoVersion() {
    assertThat(gaps(Commit.of("pom.xml", PARENT.replace("<v>1.0</v>", "<v>${v}${v}</v>"))))
        .singleElement()
        .asString()
        .startsWith("unpinned x:lib ${v}");
  }

  @Test
  void anAddressIsToldWithoutItsCredentials() {
    assertThat(
            gaps(
                Commit.of(
                    "requirements.txt",
                    "-i https://me:" + "plum@registry.example.org/simple?key=plum")))
        .containsExactly("registry https://registry.example.org/simple");
  }

  @Test
  void aFaultOfTheServersIsNoGap() {
    Contents broken =
        new Contents() {
          @Override
          public SortedMap<String, String> files() {
            return new TreeMap<>(Map.of("go.mod", "1"));
          }

          @Override
          public Optional<byte[]> read(String path, int mostBytes) {
            throw Refusal.unavailable("git-failed", "The disk is full.", "");
          }
        };

    assertThatThrownBy(() -> Inventory.of(broken)).hasMessage("The disk is full.");
  }
}
