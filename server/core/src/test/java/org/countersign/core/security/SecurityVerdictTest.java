package org.countersign.core.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.scan.Verdict;
import org.countersign.core.task.GateResult;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SecurityVerdictTest {
  private static final CommitId COMMIT = new CommitId("a".repeat(40));

  @Property(tries = 200, seed = "20261229")
  void theStrictestRowWinsAndTheScannersIsOne(
      @ForAll Verdict scanner, @ForAll @Size(max = 3) List<FindingKind> kinds) {
    List<SecurityFinding> findings =
        kinds.stream().map(kind -> new SecurityFinding(SecurityCheck.SCOPE, kind, "d")).toList();
    List<Verdict> rows =
        Stream.concat(Stream.of(scanner), kinds.stream().map(FindingKind::verdict)).toList();

    assertThat(SecurityVerdict.ofBot(COMMIT, "warden", scanner, findings).verdict())
        .isEqualTo(Collections.max(rows));
    assertThat(SecurityVerdict.ofPerson(COMMIT, scanner, "why").verdict()).isEqualTo(scanner);
  }

  @Test
  void theRoleNamesEachRowAndTheManualGivesItsVerdict() throws IOException {
    Path checkout = Path.of(System.getProperty("countersign.checkout"));
    String role = Files.readString(checkout.resolve("pack/roles/security.md"));
    List<String> manual = Files.readAllLines(checkout.resolve("docs/security-bot.md"));

    assertThat(SecurityCheck.values()).hasSize(10);
    for (SecurityCheck check : SecurityCheck.values()) {
      String name = "`" + check.word() + "`";
      String[] cells =
          manual.stream()
              .filter(line -> line.startsWith("| " + name + " |"))
              .toList()
              .getLast()
              .split("\\|", -1);
      for (FindingKind kind : FindingKind.under(check)) {
        assertThat(role).contains(name, "`" + kind.word() + "`");
        if (kind != FindingKind.UNSURE) {
          assertThat(cells[kind.verdict() == Verdict.HALT ? 3 : 4])
              .contains("`" + kind.word() + "`");
        }
      }
    }
  }

  @Test
  void eachOccasionIsFoundByItself() {
    GateResult plain = new GateResult(COMMIT, true, List.of(), List.of());
    List<String> code = List.of("src/Main.java");

    assertThat(Occasion.of(BriefClass.STANDARD, false, plain, code)).isEmpty();
    assertThat(Occasion.of(BriefClass.SECURITY, false, plain, code))
        .containsExactly(Occasion.SECURITY_CLASS);
    assertThat(Occasion.of(BriefClass.STANDARD, true, plain, code))
        .containsExactly(Occasion.CROSS_TEAM);
    assertThat(Occasion.of(BriefClass.STANDARD, false, plain, List.of("web/package.json")))
        .containsExactly(Occasion.DEPENDENCIES);
    assertThat(
            Occasion.of(
                BriefClass.STANDARD,
                false,
                gate("trust_roots_changed", List.of("AGENTS.md")),
                code))
        .containsExactly(Occasion.TRUST_ROOT);
    assertThat(Occasion.of(BriefClass.STANDARD, false, gate("files_deleted", 100), code))
        .containsExactly(Occasion.DESTRUCTIVE);
    assertThat(Occasion.of(BriefClass.STANDARD, false, gate("files_deleted", 99), code)).isEmpty();
  }

  private static GateResult gate(String member, Object value) {
    ObjectNode json = Json.MAPPER.valueToTree(new GateResult(COMMIT, true, List.of(), List.of()));
    return Json.read(Json.write(json.putPOJO(member, value)), GateResult.class);
  }
}
