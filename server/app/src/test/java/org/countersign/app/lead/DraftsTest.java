package org.countersign.app.lead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.lead.DraftView;
import org.countersign.core.lead.DraftView.State;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftsTest {
  private final Drafts drafts = get(Drafts.class);
  private final TestTeam team;
  private final Asker lead;

  DraftsTest(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.apply();
    lead = leadFor(team.first);
  }

  private Asker leadFor(Caller person) {
    return Asker.lead(
        person, team.name, new Asker.Bot("checker", DataClass.INTERNAL, UUID.randomUUID()));
  }

  private List<TaskView> tasks() {
    return get(Tasks.class).list(team.first, team.name, Set.of(), null, 50).tasks();
  }

  @Test
  void eightConfirmationsAtOnceMakeOneTask() throws Exception {
    String id = drafts.make(lead, BRIEF).id();
    assertThat(tasks()).isEmpty();
    Callable<String> confirm =
        () -> {
          try {
            return drafts.confirm(team.first, team.name, id, 1).id();
          } catch (Refusal refusal) {
            return refusal.code();
          }
        };

    List<String> outcomes = new ArrayList<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      for (Future<String> each : threads.invokeAll(Collections.nCopies(8, confirm))) {
        outcomes.add(each.get());
      }
    }

    assertThat(outcomes).containsOnly("T-1", "draft-ended").containsOnlyOnce("T-1");
    assertThat(tasks()).hasSize(1);
    assertThat(drafts.get(team.first, team.name, id).task()).isEqualTo("T-1");
    assertThat(drafts.list(team.first, team.name, false)).isEmpty();
  }

  @Test
  void aPersonConfirmsOnlyTheRevisionThatTheySaw() {
    String id = drafts.make(lead, BRIEF).id();
    drafts.rewrite(lead, id, "Paths: **\nObjective: Change all.");

    refuses("draft-changed", () -> drafts.confirm(team.first, team.name, id, 1));
    refuses("draft-changed", () -> drafts.edit(team.first, team.name, id, BRIEF, 1));
    refuses("draft-foreign", () -> drafts.rewrite(leadFor(team.first), id, BRIEF));
    drafts.edit(
        team.first, team.name, id, "\uFEFFPaths: docs/**\r\nObjective: Mend a note.\r\n", 2);
    assertThat(drafts.confirm(team.first, team.name, id, 3).objective()).isEqualTo("Mend a note.");
  }

  @Test
  void aMemberHasAWordOnTheirOwnDraftsAlone() {
    Caller member = team.join(TeamRole.MEMBER);
    String others = drafts.make(lead, BRIEF).id();
    String own = drafts.make(leadFor(member), BRIEF).id();

    refuses("role-missing", () -> drafts.confirm(member, team.name, others, null));
    refuses("role-missing", () -> drafts.edit(member, team.name, others, BRIEF, null));
    refuses("role-missing", () -> drafts.drop(member, team.name, others));
    assertThat(tasks()).isEmpty();
    assertThat(drafts.confirm(member, team.name, own, null).id()).isEqualTo("T-1");
  }

  @Test
  void aHaltStopsDraftingAndConfirmingButNotDropping() {
    String id = drafts.make(lead, BRIEF).id();
    team.halt(Halt.Scope.BOT, "checker");
    refuses("halted", () -> drafts.make(lead, BRIEF));
    team.halt(Halt.Scope.TEAM, null);

    refuses("halted", () -> drafts.confirm(team.first, team.name, id, null));
    DraftView dropped = drafts.drop(team.first, team.name, id);
    assertThat(dropped.state()).isEqualTo(State.DROPPED);
    assertThat(dropped.brief() + dropped.objective()).isEmpty();
  }

  @Test
  void aDraftIsCheckedScannedAndBounded() {
    String token = "gh" + "p_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

    refuses("draft-unknown", () -> drafts.get(team.first, team.name, "D-99999999999"));
    refuses("scan-needs-approver", () -> drafts.make(lead, BRIEF + " Use " + token));
    for (int i = 0; i < Drafts.MOST_OPEN; i++) {
      drafts.make(lead, BRIEF);
    }
    refuses("too-many-drafts", () -> drafts.make(lead, BRIEF));
  }
}
