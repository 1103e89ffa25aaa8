package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.countersign.app.audit.Audits;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobPostponed;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.core.task.Flag;
import org.countersign.core.task.QueueWait;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitsTest {
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.worker = "n=$(ls docs | wc -l); echo $n > docs/$n-$(date +%N).md";
  }

  @Test
  void aTaskStartsOnlyAfterAllThatItWaitsForAndOnABaseThatHasIt() {
    team.apply();
    String first = team.submit(TestTeam.BRIEF);
    String look = team.submit("Class: analysis\nObjective: Look.");
    String last = team.submit(TestTeam.BRIEF + "\nDepends: T-1, T-2, T-3, T-77\nPriority: high");
    assertThat(team.task(last).flags())
        .extracting(Flag::text)
        .anyMatch(flag -> flag.contains("no task T-77"));
    team.drain(first);
    assertThat(team.drain(look).state()).isEqualTo(TaskState.READY);
    assertThat(team.takeJobs()).isEmpty();
    assertThat(team.task(last).waiting()).isEqualTo(QueueWait.forTasks(List.of(first), false));

    Steering steering = get(Steering.class);
    steering.cancel(team.first, team.name, last);
    steering.retry(team.first, team.name, last);
    assertThat(team.takeJobs()).isEmpty();
    steering.cancel(team.first, team.name, first);
    assertThat(team.task(last).waiting()).isEqualTo(QueueWait.forTasks(List.of(first), true));
    steering.retry(team.first, team.name, first);
    team.approve(team.first, first);
    team.merged(first);

    assertThat(urgencies()).containsExactly(1);
    TaskView done = team.drain(last);
    assertThat(done.base()).isEqualTo(team.task(first).delivery().commit());
    assertThat(team.kinds(last))
        .containsOnlyOnce("wait-ended")
        .containsSubsequence("wait-ended", "run-started");
    team.approve(team.first, last);
    team.merged(last);
    assertThat(get(Audits.class).of(team.first, team.name).findings()).isEmpty();
  }

  @Test
  void aCommitOnABranchOfItsOwnMustBeMergedFirst() {
    team.repository.put("deliver", "branch");
    team.apply();
    String first = team.ready(TestTeam.BRIEF);
    String second = team.submit(TestTeam.BRIEF + "\nDepends: " + first);
    team.approve(team.first, first);
    team.drain(first);

    assertThat(team.drain(second).reason()).contains("lacks the commit", first);
    assertThat(team.task(second).runs()).isEmpty();
    team.remoteGit("update-ref", "refs/heads/main", team.task(first).head().hex());
    get(Steering.class).retry(team.first, team.name, second);
    assertThat(team.drain(second).base()).isEqualTo(team.task(first).head());
  }

  @Test
  void mergesIntoABranchGoInTheOrderOfTheirApprovals() {
    team.apply();
    String older = team.ready(TestTeam.BRIEF);
    String newer = team.ready(TestTeam.BRIEF);
    team.approve(team.first, newer);
    Job ahead = mergeJobs().getFirst();
    team.approve(team.first, older);
    Job behind = mergeJobs().stream().filter(job -> !job.equals(ahead)).findFirst().orElseThrow();
    // A job that was postponed behind a third is due long after its approval.
    team.asOwner(
        "update task set updated_at = updated_at - interval '1 minute' where organisation_id = ?",
        team.first.organisation());

    assertThatThrownBy(() -> get(MergeJobs.class).perform(behind)).isInstanceOf(JobPostponed.class);
    get(MergeJobs.class).perform(ahead);
    get(MergeJobs.class).perform(behind);
    assertThat(team.merges()).isEqualTo(2);
    team.takeJobs();
  }

  @Test
  void aMergeThatWaitsForItsForgeHoldsUpNobody() {
    team.apply();
    String waiting = team.ready(TestTeam.BRIEF);
    String other = team.ready(TestTeam.BRIEF);
    team.approve(team.first, waiting);
    Job ahead = mergeJobs().getFirst();
    TestDatabase.database()
        .inDirectory(tx ->
            tx.update(
                "update directory.merge_job set execution_time = now() + interval '1 hour' where task_instance like ?",
                team.first.organisation() + "/%"));
    team.approve(team.first, other);
    mergeJobs().stream().filter(job -> !job.equals(ahead)).forEach(get(MergeJobs.class)::perform);
    assertThat(team.task(other).state()).isEqualTo(TaskState.MERGED);
    team.takeJobs();
  }

  private List<Integer> urgencies() {
    return TestDatabase.database()
        .inDirectory(tx ->
            tx.list(
                "select urgency from directory.run_job where task_instance like ?",
                row -> row.getInt(1),
                team.first.organisation() + "/%"));
  }

  private List<Job> mergeJobs() {
    return TestDatabase.database()
        .inDirectory(tx ->
            tx.list(
                "select task_instance from directory.merge_job where task_instance like ?",
                row -> row.getString(1).split("/", -1),
                team.first.organisation() + "/%"))
        .stream()
        .map(id ->
            new Job(
                new TeamId(team.first.organisation(), UUID.fromString(id[1])),
                UUID.fromString(id[2]),
                Integer.parseInt(id[3])))
        .toList();
  }
}
