package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.brief.PathRules;
import org.countersign.core.egress.Permits;
import org.countersign.core.sandbox.PathView;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmodulesTest {
  /** The pin is neither the tip of lib's branch nor on it. */
  private static final String REPOSITORIES =
      """
      git() { command git -c protocol.file.allow=always -c advice.detachedHead=false "$@"; }
      for r in deep lib app; do git init -q -b main $r.git; echo $r > $r.git/name; git -C $r.git add -A; git -C $r.git commit -qm $r; done
      cd lib.git; git checkout -q --detach; git submodule -q add ../deep.git inner
      printf 'pinned\\r\\n' > rules.txt; echo hush > secret.txt; git add -A; git commit -qm rules; git tag v1; git checkout -q main 2> /dev/null
      cd ../app.git; git submodule -q add ../lib.git lib/shared; git -C lib/shared checkout -q v1
      sed -i 's/$/\\r/; s/url/URL/' .gitmodules; git add -A; git commit -qm lib; git submodule -q update --init --recursive
      """;

  @TempDir static Path remotes;
  @TempDir Path dir;
  private final Map<String, Remote> named = new HashMap<>();
  private final List<String> folders = new ArrayList<>();

  @BeforeAll
  static void makeRemotes() {
    sh(remotes, REPOSITORIES);
  }

  private Clone open(Remote remote) {
    return new Clones(dir.resolve("cache"))
        .open(
            Fixture.TEAM,
            "app",
            remote,
            new Neighbours() {
              @Override
              public Optional<Remote> named(Address address) {
                return named.keySet().stream()
                    .filter(url -> Address.of(url).orElseThrow().isSameRepository(address))
                    .findFirst()
                    .map(named::get);
              }

              @Override
              public void requirePermit(String folder) {
                new Permits(List.of(), folders).require(List.of(folder));
              }
            });
  }

  private Clone local(String... permitted) {
    Stream.of(permitted).forEach(name -> folders.add(remotes.resolve(name).toString()));
    return open(new Remote(remotes.resolve("app.git").toString(), null, null));
  }

  /** The notes on a branch whose .gitmodules has this url. */
  private List<String> notesWith(Remote remote, String url) {
    sh(
        remotes.resolve("app.git"),
        """
        export GIT_INDEX_FILE=%s/index; git read-tree main
        git update-index --cacheinfo 100644,$(git show main:.gitmodules | sed 's|../lib.git|%s|' | git hash-object -w --stdin),.gitmodules
        git branch -f other $(git commit-tree -m other $(git write-tree))
        """
            .formatted(dir, url));
    try (Clone clone = open(remote)) {
      return clone.notes(clone.fetch("other").commit());
    }
  }

  private Tree collect(Clone clone, Sight sight, String name, String script) {
    Path folder = dir.resolve(name);
    clone.checkout(sight, folder);
    sh(folder, script);
    return clone.widen(
        clone.collect(folder, sight.commit(), sight.realBase(), Set.of(), 999), sight);
  }

  @Test
  void theyAreFilledAsGitFillsThemAndStayAsTheyAre() {
    try (Clone clone = local("lib.git", "deep.git")) {
      CommitId base = clone.fetch(null).commit();
      Sight whole = Sight.whole(base, base);
      assertThat(clone.notes(base)).isEmpty();
      assertThat(clone.filesIn(whole)).containsKeys("lib/shared", "lib/shared/inner/name");
      Tree untouched =
          collect(
              clone,
              whole,
              "a",
              """
              test -f lib/shared/rules.txt; test -z "$(git status --porcelain)"; diff -r -x .git . %s/app.git
              """
                  .formatted(remotes));
      assertThat(untouched.notes()).isEmpty();
      Tree edited = collect(clone, whole, "b", "echo more >> lib/shared/inner/name");
      assertThat(edited.notes())
          .containsExactly("Left out, as they are inside a submodule: lib/shared/*.");
      assertThat(List.of(untouched, edited)).allMatch(tree -> clone.sameTree(tree, base));
    }
  }

  @Test
  void aWorkersEditOfTheUrlIsNotFollowed() throws IOException {
    try (Clone clone = local("lib.git", "deep.git");
        GitHttpServer other = new GitHttpServer(remotes, "", null)) {
      CommitId base = clone.fetch(null).commit();
      Tree tree =
          collect(
              clone,
              Sight.whole(base, base),
              "a",
              "sed -i 's|../lib.git|%s/lib.git|' .gitmodules".formatted(other.url()));
      CommitId head = clone.commit(tree, List.of(base), Fixture.BY, "Edit", _ -> Fixture.SIGNATURE);
      collect(clone, Sight.whole(head, base), "b", "test -f lib/shared/rules.txt");
      assertThat(other.authorizations).isEmpty();
    }
  }

  @Test
  void aSandboxsPathsHoldInsideAndAGrantFillsNone() {
    try (Clone clone = local("lib.git", "deep.git")) {
      CommitId base = clone.fetch(null).commit();
      PathView view =
          new PathView(
              PathView.WHOLE.read(),
              PathView.WHOLE.write(),
              PathRules.of(List.of("**/secret.txt")));
      collect(
          clone,
          clone.sight(base, base, view, null),
          "a",
          "cd lib/shared; test -f rules.txt -a ! -e secret.txt");
      Sight granted = clone.sight(base, base, PathView.WHOLE, PathRules.of(List.of("lib/**")));
      collect(clone, granted, "b", "test -z \"$(ls lib/shared)\"");
      assertThat(clone.notes(granted)).singleElement().asString().contains("lib/shared", "grant");
    }
  }

  @Test
  void aFolderNeedsItsPermit() {
    try (Clone clone = local("lib.git")) {
      assertThat(clone.notes(clone.fetch(null).commit()))
          .singleElement()
          .asString()
          .contains("empty: lib/shared/inner.", "not permitted", "deep.git");
    }
  }

  @Test
  void theCredentialStaysWithItsHostAndOthersNeedAPermit() throws IOException {
    try (GitHttpServer own = new GitHttpServer(remotes, "tok", null);
        GitHttpServer other = new GitHttpServer(remotes, "theirs", null)) {
      String app = own.url() + "/app.git";
      String lib = other.url() + "/lib.git";
      Remote alone =
          new Remote(app, "u:tok", null, target -> own.url().endsWith(":" + target.port()));
      assertThat(notesWith(alone, "../lib.git")).isEmpty();
      assertThat(notesWith(alone, "git@127.0.0.1:lib.git")).isEmpty();
      assertThat(notesWith(alone, lib))
          .singleElement()
          .asString()
          .contains("lib/shared", "operator");
      assertThat(other.authorizations).isEmpty();

      assertThat(notesWith(new Remote(app, "u:tok", null), lib))
          .singleElement()
          .asString()
          .contains("asks for a credential");
      assertThat(other.authorizations).containsOnly("");

      folders.add(remotes.resolve("lib.git").toString());
      assertThat(notesWith(alone, folders.getFirst()))
          .singleElement()
          .asString()
          .contains("folder of the server");

      named.put(lib, new Remote(lib, "u:theirs", null));
      assertThat(notesWith(alone, other.url() + "/LIB")).isEmpty();
      assertThat(other.authorizations).containsOnly("", "u:theirs");
      assertThat(own.authorizations).containsOnly("u:tok");
    }
  }

  /** The default branch fits into 400 bytes, and the pin does not. */
  @ParameterizedTest
  @CsvSource({"100, 9999", "400, 9999", "9999, 100"})
  void oneThatIsTooLargeStaysEmpty(long bytes, int largestObject) throws IOException {
    BoundedFetch.Limit limit =
        new BoundedFetch.Limit(bytes, largestObject, Submodules.LIMIT.tooLarge());
    try (GitHttpServer server = new GitHttpServer(remotes, "tok", null);
        Clone clone =
            new Clones(dir.resolve("cache"))
                .open(
                    Fixture.TEAM,
                    "app",
                    new Remote(server.url() + "/app.git", "u:tok", null),
                    Neighbours.NONE,
                    limit)) {
      assertThat(clone.notes(clone.fetch("main").commit()))
          .singleElement()
          .asString()
          .contains("empty: lib/shared.", "larger than the server fetches");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "https://forge.test/a/app.git, ../lib.git, https://forge.test/a/lib.git",
    "https://forge.test/a/app/, ../../b/lib, https://forge.test/b/lib",
    "git@forge.test:a/app.git, ./lib, git@forge.test:a/app.git/lib",
    "/srv/app.git, ../lib.git, /srv/lib.git",
    "/srv/app.git, file:///srv/lib/, /srv/lib",
    "https://forge.test/a/app, ../../../other.test/lib,",
    "https://forge.test/a/app, https://forge.test/a/../b,",
    "https://forge.test/a/app, https://forge.test/a/%2e%2E/b,",
    "https://forge.test/a/app, https://u:word@forge.test/lib,",
    "https://forge.test/a/app, git://forge.test/lib,",
    "https://forge.test/a/app, ext::lib,",
    "git@forge.test:app, ../x@other.test:lib,",
    "git@forge.test:app, ../-lib,"
  })
  void aUrlIsResolvedOrRefused(String own, String url, String expected) {
    assertThat(Address.of(own).orElseThrow().resolve(url).map(Address::url).orElse(null))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "https://forge.test/northworks/app.git, https://Forge.TEST:443/NorthWorks/App, true",
    "https://forge.test/northworks/app.git, git@forge.test:NorthWorks/App.git, true",
    "https://forge.test/a/app, http://forge.test/a/app, false",
    "https://forge.test/a/app, https://forge.test:8443/a/app, false",
    "git@forge.test:app, git@forge.test:app/.git, true",
    "/srv/app, /srv//app/.git, true",
    "/srv/app, /srv/app.git, false",
    "/srv/app, /srv/App, false"
  })
  void aForgeIgnoresLetterCaseAndADiskDoesNot(String one, String other, boolean same) {
    assertThat(Address.of(one).orElseThrow().isSameRepository(Address.of(other).orElseThrow()))
        .isEqualTo(same);
  }
}
