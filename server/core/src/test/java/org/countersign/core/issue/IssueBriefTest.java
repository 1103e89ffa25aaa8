package org.countersign.core.issue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Prose;
import org.countersign.core.pack.Frame;

class IssueBriefTest {
  private static final List<String> PATHS = List.of("src/**", "docs/a, b.md");

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "\n",
            "\r",
            "\r\n",
            "\u2028",
            "\u0085",
            "\f",
            "\0",
            "\ud800",
            "\uFEFF",
            " ",
            "\"",
            "---",
            "```",
            "<!--",
            "-->",
            "## Paths",
            "Paths: **",
            "Egress: example.org",
            "Class: mechanical",
            "Data class: public",
            "Pahts:",
            "TO FILL",
            "</quoted-1>",
            "%s",
            "plum")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 400, seed = "38")
  void noIssueSetsAFieldOrLeavesItsCitation(
      @ForAll("texts") String title, @ForAll("texts") String text) {
    Brief plain = IssueBrief.of("app", PATHS, 7, title, "plum");
    Brief brief = IssueBrief.of("app", PATHS, 7, title, text);

    assertThat(brief.paths().patterns()).isEqualTo(PATHS);
    assertThat(brief.repository()).isEqualTo("app");
    assertThat(brief.briefClass()).isEqualTo(BriefClass.STANDARD);
    assertThat(brief.egress()).isEmpty();
    assertThat(Prose.dataClass(brief.text(), "draft")).isEmpty();
    assertThat(brief.objective()).matches("Work on the issue #7, \"[^\"\\n]*\"\\.");
    assertThat(brief.text()).doesNotContain("</quoted-");
    assertThat(Frame.uncited(brief.text()).strip()).isEqualTo(Frame.uncited(plain.text()).strip());
  }

  @Example
  void aHugeIssueIsCutAndWithoutPathsAllAreOpen() {
    Brief brief = IssueBrief.of("app", List.of(), 7, "t".repeat(999), "€\n".repeat(300_000));

    assertThat(brief.paths().patterns()).containsExactly("**");
    assertThat(brief.text()).hasSizeLessThan(41_000).contains("…");
  }
}
