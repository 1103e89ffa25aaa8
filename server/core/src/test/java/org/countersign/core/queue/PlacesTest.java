package org.countersign.core.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.task.QueueWait;
import org.junit.jupiter.api.Test;

class PlacesTest {
  private record Job(Team team, boolean firstStep, Instant due) {}

  private static final class Team {
    final Integer own;
    final List<Job> waiting = new ArrayList<>();
    int taken;
    Instant served = Instant.EPOCH;
    int passedOver;

    Team(Integer own) {
      this.own = own;
    }

    Places.Line<Job> line() {
      return new Places.Line<>(
          own,
          taken,
          served,
          waiting.stream()
              .map(job -> new Places.Ticket<>(job, 0, job.firstStep(), job.due()))
              .toList());
    }

    boolean couldRun(int perTeam) {
      return !waiting.isEmpty() && taken < perTeam && (own == null || taken < own);
    }
  }

  /** Jobs come and end at random, and the first team floods the queue. */
  @Property(tries = 200, seed = "16")
  void limitsHoldNoPlaceIdlesAndNoTeamStarves(
      @ForAll @IntRange(min = 1, max = 10) int all,
      @ForAll @IntRange(min = 1, max = 12) int perTeam,
      @ForAll @IntRange(min = 1, max = 8) int count,
      @ForAll long seed) {
    Random random = new Random(seed);
    Places places = new Places(all, perTeam);
    List<Team> teams =
        IntStream.range(0, count)
            .mapToObj(_ -> new Team(random.nextBoolean() ? null : 1 + random.nextInt(14)))
            .toList();
    List<Job> running = new ArrayList<>();
    long time = 0;
    for (int round = 0; round < 60; round++) {
      for (Team team : teams) {
        for (int i = random.nextInt(team == teams.getFirst() ? 5 : 2); i > 0; i--) {
          team.waiting.add(new Job(team, random.nextBoolean(), Instant.ofEpochSecond(++time)));
        }
        Collections.shuffle(team.waiting, random);
      }
      for (Job job : places.admit(running.size(), teams.stream().map(Team::line).toList())) {
        Team team = job.team();
        assertThat(team.couldRun(perTeam)).as("within the team's limit").isTrue();
        assertThat(team.waiting)
            .as("begun tasks first, then the oldest")
            .noneMatch(other ->
                other.firstStep() == job.firstStep()
                    ? other.due().isBefore(job.due())
                    : job.firstStep());
        for (Team other : teams) {
          if (other != team && other.couldRun(perTeam)) {
            assertThat(other.taken).as("the fewest first").isGreaterThanOrEqualTo(team.taken);
            other.passedOver += other.taken == 0 ? 1 : 0;
            assertThat(other.passedOver)
                .as("each other team goes first once at most")
                .isLessThan(count);
          }
        }
        assertThat(team.waiting.remove(job)).isTrue();
        running.add(job);
        team.taken++;
        team.passedOver = 0;
        team.served = Instant.ofEpochSecond(++time);
      }
      assertThat(running).hasSizeLessThanOrEqualTo(all);
      for (Team team : teams) {
        if (!team.waiting.isEmpty()) {
          assertThat(running.size() < all && team.couldRun(perTeam)).as("a place idles").isFalse();
          assertThat(places.obstacle(running.size(), team.taken, team.own)).isPresent();
        }
      }
      for (int i = random.nextInt(4); i > 0 && !running.isEmpty(); i--) {
        running.remove(random.nextInt(running.size())).team().taken--;
      }
    }
  }

  @Test
  void aLoweredLimitAdmitsNothingUntilEnoughHaveEnded() {
    List<Places.Ticket<String>> one = List.of(new Places.Ticket<>("job", 0, true, Instant.EPOCH));
    assertThat(new Places(8, 8).admit(3, List.of(new Places.Line<>(2, 3, Instant.EPOCH, one))))
        .isEmpty();
    assertThat(new Places(2, 2).admit(5, List.of(new Places.Line<>(null, 0, Instant.EPOCH, one))))
        .isEmpty();
  }

  @Test
  void itSaysWhoseLimitIsReached() {
    Places places = new Places(8, 3);
    assertThat(places.obstacle(7, 2, 100)).isEmpty();
    assertThat(places.obstacle(8, 2, null)).contains(QueueWait.forInstallation());
    assertThat(places.obstacle(8, 3, 100).orElseThrow().reason())
        .isEqualTo("Waiting: the team has 3 of its 3 runs going.");
    assertThat(places.obstacle(3, 3, 2).orElseThrow().reason()).contains("its limit is now 2");
  }
}
