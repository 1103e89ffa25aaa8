package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.List;
import org.countersign.app.jobs.Job;
import org.countersign.app.store.TestDatabase;
import org.countersign.core.authority.Halt;
import org.countersign.core.task.QueueWait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueuedTasksTest {
  @TempDir Path folder;

  @Test
  void aTaskSaysWhichLimitOfTheCurrentTeamFileHoldsItUp() {
    TestTeam team = new TestTeam(folder);
    team.teamKeys.put("parallel_runs", 2);
    team.apply();
    String first = team.submit(TestTeam.BRIEF);
    team.submit(TestTeam.BRIEF);
    TestDatabase.database()
        .inDirectory(tx ->
            tx.update(
                "update directory.run_job set due = null where task_instance like ?",
                team.first.organisation() + "/%"));
    String third = team.submit(TestTeam.BRIEF);

    assertThat(team.task(first).waiting()).isNull();
    assertThat(team.task(third).waiting()).isEqualTo(QueueWait.forTeam(2, 2));
    team.teamKeys.put("parallel_runs", 1);
    team.apply();
    assertThat(team.task(third).waiting()).isEqualTo(QueueWait.forTeam(2, 1));
    team.teamKeys.clear();
    team.apply();
    assertThat(team.task(third).waiting()).isNull();
    assertThat(team.takeJobs()).hasSize(3);
  }

  @Test
  void cancelledAndHaltedTasksLeaveTheQueue() {
    TestTeam team = new TestTeam(folder);
    team.apply();
    String kept = team.submit(TestTeam.BRIEF);
    get(Steering.class).cancel(team.first, team.name, team.submit(TestTeam.BRIEF));
    team.halt(Halt.Scope.TASK, team.submit(TestTeam.BRIEF));

    List<Job> jobs = team.takeJobs();
    assertThat(jobs).hasSize(1);
    assertThat(get(TaskJobs.class).perform(jobs.getFirst())).isTrue();
    assertThat(team.task(kept).head()).isNotNull();
    team.takeJobs();
  }
}
