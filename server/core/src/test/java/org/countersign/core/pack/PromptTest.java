package org.countersign.core.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.CommitId;
import org.countersign.core.team.Role;
import org.junit.jupiter.api.Test;

class PromptTest {
  private static final CommitId HEAD = new CommitId("a".repeat(40));
  private static final Pack PACK =
      new Pack(
          new TreeMap<>(Map.of("constitution.md", "The rules.", "roles/review.md", "The role.")));
  private static final Pattern OPENING = Pattern.compile("<quoted-\\w+ rank=\"([a-z-]+)\">");
  private static final Pattern LIKE_A_TAG = Pattern.compile("(?i)[<＜][\\s/\\p{Cf}]*quoted-");

  private static Prompt prompt(String text) {
    return new Prompt(
        Role.REVIEW,
        List.of("A team's rule." + text),
        "The brief." + text,
        List.of("An answer." + text),
        List.of("A finding." + text),
        new TreeMap<>(Map.of("AGENTS.md" + text, "The guidance." + text)),
        List.of("A note." + text),
        HEAD,
        new CommitId("b".repeat(40)));
  }

  @Test
  void eachTextStandsAtItsRank() {
    assertThat(prompt("").whole(PACK))
        .containsSubsequence(
            "The rules.",
            "rank=\"team-rules\">\n- A team's rule.\n</",
            "The role.",
            "rank=\"fact\">\nAGENTS.md\n\nThe guidance.\n</",
            HEAD.hex(),
            "rank=\"fact\">\nA note.\n</",
            "rank=\"role\">\nThe brief.",
            "An answer.\n</",
            "rank=\"content\">\n- A finding.\n</");
  }

  @Test
  void aProgramGetsTheBriefAsWritten() {
    assertThat(prompt("<quoted-").briefWithFindings()).startsWith("The brief.<quoted-\n");
  }

  @Property(tries = 300, seed = "7")
  void noTextLeavesItsFrame(@ForAll("hostile") String text) {
    assertThat(skeleton(prompt(text).sequel(PACK))).isEqualTo(skeleton(prompt("").sequel(PACK)));
  }

  @Property(tries = 200, seed = "7")
  void aCitedTextMarksEachOfItsLines(@ForAll("hostile") String text) {
    assertThat(Frame.cited(text).split("\\R")).allMatch(line -> line.startsWith("> "));
    assertThat(Frame.uncited("Asked:\n" + Frame.cited(text) + "\nNo.")).isEqualTo("Asked:\nNo.");
  }

  @Test
  void hiddenCharactersAreSpelledOutAndCodeIsLeftAlone() {
    assertThat(Frame.of(Frame.Rank.CONTENT, "List<T> a;\r\n\tb" + Character.toString(0xE0041)))
        .contains("\nList<T> a;\n\tb\\U000e0041\n");
  }

  /** The real tags of a harmless prompt, their parts and look-alikes, in any order. */
  @Provide
  Arbitrary<String> hostile() {
    List<String> parts = new ArrayList<>(prompt("").whole(PACK).lines().toList());
    parts.addAll(List.of("<", "</", "＜", "/", " ", "quoted-", "QUOTED-", "</quoted-", ">"));
    List.of(0x0A, 0x0D, 0x0B, 0x0C, 0x85, 0x2028, 0x200B, 0xD800, 0)
        .forEach(code -> parts.add(Character.toString(code)));
    return Arbitraries.oneOf(Arbitraries.of(parts), Arbitraries.of("\n", "<", "quoted-"))
        .list()
        .ofMaxSize(20)
        .map(list -> String.join("", list));
  }

  /** What is outside the frames, for a careless reader who ends one at anything like a tag. */
  private static List<String> skeleton(String prompt) {
    List<String> outside = new ArrayList<>();
    Iterator<String> lines = List.of(prompt.split("\\R")).iterator();
    while (lines.hasNext()) {
      String line = lines.next();
      Matcher opening = OPENING.matcher(line);
      if (opening.matches()) {
        outside.add(opening.group(1));
        String inside = lines.next();
        while (!LIKE_A_TAG.matcher(inside).find()) {
          inside = lines.next();
        }
        assertThat(inside).isEqualTo("</" + line.substring(1, line.indexOf(' ')) + ">");
      } else {
        outside.add(line);
      }
    }
    return outside;
  }
}
