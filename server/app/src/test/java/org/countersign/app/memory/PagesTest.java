package org.countersign.app.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.countersign.app.memory.Remembering.edit;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.PageView.Change;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagesTest {
  private static final String TEXT = "one\ntwo\nthree\nfour\nfive";
  private final Pages pages = get(Pages.class);
  @TempDir Path folder;
  private TestTeam team;
  private Remembering memory;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
    memory = new Remembering(team);
  }

  @Test
  void editsOfOtherLinesAreJoinedAndThoseOfOneLineAreBothKept() {
    String id = memory.page("Counting", TEXT.replace("\n", "\r\n"));
    save(id, edit(TEXT.replace("one", "uno"), 1));
    PageView joined = save(id, edit(TEXT.replace("five", "cinque"), 1));
    assertThat(joined.content().text()).isEqualTo("uno\ntwo\nthree\nfour\ncinque");

    refuses(Pages.COLLIDED, () -> save(id, edit(TEXT.replace("one", "eins"), 1)));

    assertThat(memory.read(id).content()).isEqualTo(joined.content());
    assertThat(memory.find("eins")).isEmpty();
    PageView kept = pages.get(team.first, team.name, id, 4);
    assertThat(kept.content().text()).startsWith("eins");
    assertThat(kept.marked()).contains("version 3\nuno\n", "eins\n", "cinque");
    refuses("bad-page", () -> save(id, edit(kept.marked(), 3)));
    assertThat(save(id, edit("eins und uno", 3)).history())
        .extracting(PageView.Version::change)
        .containsExactly(Change.SAVED, Change.COLLIDED, Change.MERGED, Change.SAVED, Change.SAVED);
    assertThat(memory.find("eins")).containsExactly("page " + id);
    assertThat(memory.find("three")).isEmpty();
  }

  @Test
  void ofManyEditsAtOnceNoneIsLost() {
    String id = memory.page("Counting", TEXT);
    assertThat(
            IntStream.range(0, 6)
                .parallel()
                .filter(n -> catchThrowable(() -> save(id, edit("edit " + n, 1))) == null)
                .count())
        .isOne();
    assertThat(
            IntStream.rangeClosed(2, 7)
                .mapToObj(
                    version -> pages.get(team.first, team.name, id, version).content().text()))
        .containsExactlyInAnyOrder("edit 0", "edit 1", "edit 2", "edit 3", "edit 4", "edit 5");
    assertThat(memory.read(id).current()).isEqualTo(2);
  }

  @Test
  void aPageIsScannedAndNeedsARoleAndNoHalt() {
    Caller approver = team.join(TeamRole.APPROVER);
    String id = memory.page("Counting", TEXT);
    refuses(TextScans.REFUSED, () -> memory.page(Remembering.injection(), TEXT));
    refuses(TextScans.REFUSED, () -> save(id, edit(Remembering.injection(), 1)));
    refuses("role-missing", () -> pages.save(approver, team.name, id, edit("six", 1)));
    refuses("bad-page", () -> save(id, new PageEdit(null, "six", null, null, null, null)));
    refuses("version-unknown", () -> save(id, edit("six", 9)));
    refuses("page-unknown", () -> memory.read("K-9"));
    team.halt(Halt.Scope.TEAM, null);
    refuses("halted", () -> save(id, edit("six", 1)));
    refuses("halted", () -> memory.page("Other", TEXT));
    assertThat(memory.read(id).history()).hasSize(1);
  }

  @Test
  void onlyAnApproverLowersAClassAlsoByWayOfAnOldVersion() {
    Caller member = team.join(TeamRole.MEMBER);
    String id = memory.page("Counting", TEXT);
    pages.save(member, team.name, id, new PageEdit(null, null, DataClass.SECRET, null, 1, null));
    PageEdit lower = new PageEdit(null, null, DataClass.PUBLIC, null, 2, null);
    refuses("class-needs-approver", () -> pages.save(member, team.name, id, lower));
    assertThat(pages.save(member, team.name, id, edit(TEXT + "\nsix", 1)).content().dataClass())
        .isEqualTo(DataClass.SECRET);
    assertThat(
            save(id, new PageEdit(null, null, DataClass.PUBLIC, null, 3, null))
                .content()
                .dataClass())
        .isEqualTo(DataClass.PUBLIC);
  }

  @Test
  void aRetiredPageIsNotFoundUntilItIsSavedAgain() {
    String id = memory.page("Counting", TEXT);
    assertThat(pages.retire(team.first, team.name, id).retired()).isTrue();
    assertThat(memory.find("three")).isEmpty();
    assertThat(pages.list(team.first, team.name, false).pages()).isEmpty();
    assertThat(save(id, edit(TEXT, 1)).retired()).isFalse();
    assertThat(memory.find("three")).containsExactly("page " + id);
  }

  private PageView save(String id, PageEdit edit) {
    return pages.save(team.first, team.name, id, edit);
  }
}
