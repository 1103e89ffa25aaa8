package org.countersign.app.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.app.authority.Inbox;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.InboxItem;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.ScheduleView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The tests carry the jobs out themselves, with the clock put forward. */
@Timeout(120)
class SchedulesTest {
  private final Schedules schedules = get(Schedules.class);
  private final Firings firings = get(Firings.class);
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.apply();
  }

  @Test
  void aTimeFiresOnceHoweverManyServersTakeItsJob() throws Exception {
    ScheduleView added = brief(team.first);
    Job job = team.takeJobs().getFirst();

    try (ExecutorService servers = Executors.newFixedThreadPool(4)) {
      for (Future<Object> each :
          servers.invokeAll(
              Collections.nCopies(4, Executors.callable(() -> firings.perform(job))))) {
        each.get();
      }
    }
    firings.perform(job);

    assertThat(tasks()).containsExactly("T-1");
    assertThat(only().last())
        .isEqualTo(new ScheduleView.Firing(added.next().getFirst(), "T-1", null));
    assertThat(only().next().getFirst()).isEqualTo(added.next().get(1));
  }

  @Test
  void whatWasMissedWhileTheServerWasDownFiresOnce() {
    ScheduleView added = brief(team.first);

    after(Duration.ofDays(10), this::fire);

    assertThat(tasks()).containsExactly("T-1");
    assertThat(only().next().getFirst())
        .isEqualTo(added.next().getFirst().plus(Duration.ofDays(10)));
  }

  @Test
  void aTimeIsSkippedWhileTheLastTaskIsUnderWay() {
    brief(team.first);
    fire();
    fire();
    fire();
    assertThat(tasks()).containsExactly("T-1");
    assertThat(only().last().problem()).contains("T-1, is still under way");

    get(Steering.class).cancel(team.first, team.name, "T-1");
    fire();

    assertThat(tasks()).containsExactlyInAnyOrder("T-1", "T-2");
    assertThat(inbox(team.first)).isEmpty();
  }

  @Test
  void aHaltSkipsATimeAndTellsTheOwnerWhoCanStillPause() {
    brief(team.first);
    team.halt(Halt.Scope.TEAM, "");

    fire();

    assertThat(tasks()).isEmpty();
    assertThat(inbox(team.first))
        .singleElement()
        .extracting(InboxItem::note)
        .asString()
        .contains("halt");
    assertThat(schedules.pause(team.first, team.name, "s-1").state())
        .isEqualTo(ScheduleView.State.PAUSED);
    refuses("halted", () -> schedules.resume(team.first, team.name, "S-1"));
  }

  @Test
  void aRemoteThatIsAwayPutsTheTimeOffAndLosesNothing() throws IOException {
    ScheduleView added = brief(team.first);
    Path remote = Path.of(team.repository.get("url").toString());
    Path away = Files.move(remote, remote.resolveSibling("away"));
    fire();
    assertThat(only().next()).isEqualTo(added.next());

    Files.move(away, remote);
    fire();

    assertThat(only().last())
        .isEqualTo(new ScheduleView.Firing(added.next().getFirst(), "T-1", null));
  }

  @Test
  void nothingIsSubmittedForSomebodyWhoIsDisabled() {
    Caller member = team.join(TeamRole.MEMBER);
    brief(member);
    team.asOwner("update person set state = 'DISABLED' where id = ?", member.person());

    fire();

    assertThat(tasks()).isEmpty();
    assertThat(only().last().problem()).contains("owner is disabled");
  }

  @Test
  void aPausedScheduleDoesNotFireEvenIfItsRowSaysSo() {
    brief(team.first);
    schedules.pause(team.first, team.name, "S-1");
    team.asOwner(
        "update schedule set turn = 1, next_at = now() where organisation_id = ?",
        team.first.organisation());

    fire();
    assertThat(tasks()).isEmpty();

    schedules.resume(team.first, team.name, "S-1");
    fire();
    assertThat(tasks()).containsExactly("T-1");
  }

  @Test
  void aReminderWaitsForItsOwnerAloneAndStartsNoBot() {
    Caller owner = team.first;
    Caller other = team.join(TeamRole.MEMBER);
    schedules.add(
        owner,
        team.name,
        new NewSchedule("2099-01-01 09:00", "Asia/Kolkata", TestTeam.BRIEF, null, null));

    fire();

    assertThat(team.takeJobs()).isEmpty();
    assertThat(tasks()).isEmpty();
    assertThat(inbox(other)).isEmpty();
    assertThat(inbox(owner)).extracting(InboxItem::id).containsExactly("S-1");
    assertThat(only().state()).isEqualTo(ScheduleView.State.ENDED);
    refuses("role-missing", () -> schedules.dismiss(other, team.name, "S-1"));
    schedules.dismiss(owner, team.name, "S-1");
    assertThat(inbox(owner)).isEmpty();
    assertThat(schedules.list(owner, team.name)).isEmpty();
  }

  @Test
  void whatTheLeadProposesFiresOnlyOnceItsOwnerConfirmsIt() {
    Caller member = team.join(TeamRole.MEMBER);
    schedules.propose(
        member,
        team.name,
        new NewSchedule("* * * * *", "UTC", null, TestTeam.BRIEF, null),
        "bot:lead");

    assertThat(team.takeJobs()).isEmpty();
    assertThat(inbox(member)).hasSize(1);
    refuses("schedule-not-yours", () -> schedules.resume(team.first, team.name, "S-1"));

    schedules.resume(member, team.name, "S-1");
    fire();
    assertThat(tasks()).containsExactly("T-1");
  }

  @Test
  void refusesWhatCouldNeverFireOrHoldsASecret() {
    String secret = "AKIA" + "QYLPMN5HHHFPZAM2";
    refuses(
        "time-past",
        () ->
            schedules.add(
                team.first,
                team.name,
                new NewSchedule("2020-01-01 09:00", "UTC", "Late.", null, null)));
    refuses(
        "bad-schedule",
        () ->
            schedules.add(
                team.first, team.name, new NewSchedule("@daily", "UTC", " ", null, null)));
    refuses(
        "scan-finding",
        () ->
            schedules.add(
                team.first, team.name, new NewSchedule("@daily", "UTC", secret, null, null)));
    assertThat(schedules.list(team.first, team.name)).isEmpty();
  }

  private ScheduleView brief(Caller by) {
    return schedules.add(
        by, team.name, new NewSchedule("0 9 * * *", "Asia/Kolkata", null, TestTeam.BRIEF, null));
  }

  /** The jobs of tasks are dropped, so those stay under way. */
  private void fire() {
    team.takeJobs().forEach(firings::perform);
  }

  private static void after(Duration time, Runnable work) {
    TestClock.advance(Thread.currentThread(), time);
    try {
      work.run();
    } finally {
      TestClock.advance(Thread.currentThread(), time.negated());
    }
  }

  private ScheduleView only() {
    return schedules.list(team.first, team.name).getFirst();
  }

  private List<String> tasks() {
    return get(Database.class)
        .call(
            team.first.organisation(),
            tx -> tx.list("select 'T-' || number from task", row -> row.getString(1)));
  }

  private List<InboxItem> inbox(Caller person) {
    return get(Inbox.class).of(person).items().stream()
        .filter(item -> item.need() == InboxItem.Need.SEE_SCHEDULE)
        .toList();
  }
}
