package org.countersign.core.authority;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Random people, instruments and acts, against books that the test keeps by itself. */
class AuthorityPropertiesTest {
  private static final List<String> ACTORS =
      List.of(Chain.FIRST, Chain.SECOND, Chain.LEAD, "bot:coder", Authority.SERVER);

  private static final class Walk {
    final Random random;
    final Chain team = Chain.ofThree();
    final Map<String, Terms.Instrument> asked = new LinkedHashMap<>();
    final Map<String, String> requesters = new HashMap<>();
    final Map<String, Integer> usesLeft = new HashMap<>();
    final Map<String, Set<Integer>> unverified = new HashMap<>();
    final Map<String, String> openHalts = new LinkedHashMap<>();
    final Set<String> outcomes = new HashSet<>();

    Walk(long seed) {
      random = new Random(seed);
    }

    void step() {
      String actor = any(ACTORS);
      String id =
          asked.isEmpty()
              ? "none"
              : any(List.copyOf(asked.keySet()).reversed().stream().limit(3).toList());
      switch (random.nextInt(24)) {
        case 0, 1 -> ask(actor);
        case 2, 3, 4, 5, 6 -> allow(actor, id);
        case 7, 8 -> {
          if (passes(actor, new Act.VerifyCondition(id, 1, FourEyes.KEPT))) {
            assertThat(unverified.get(id).remove(1)).isTrue();
          }
        }
        case 9 -> {
          if (random.nextInt(3) == 0 && passes(actor, new Act.Revoke(id))) {
            usesLeft.put(id, 0);
          }
        }
        case 10 -> raise(actor);
        case 11, 12, 13, 14 -> {
          String halt = openHalts.isEmpty() ? "none" : any(List.copyOf(openHalts.keySet()));
          if (passes(actor, new Act.RetractHalt(halt, true))) {
            assertThat(actor).startsWith("person:");
            openHalts.remove(halt);
          }
        }
        case 15 -> team.now = team.now.plusSeconds(random.nextInt(1500));
        case 16 -> work(actor);
        default -> use(id);
      }
    }

    void ask(String actor) {
      String id = team.fresh();
      Terms.Instrument terms =
          any(List.of(team.waiver(1 + random.nextInt(3)), team.clearance(), team.grant(2, "**")));
      if (passes(actor, new Act.Ask(id, terms))) {
        asked.put(id, terms);
        requesters.put(id, actor);
      }
    }

    void allow(String actor, String id) {
      boolean conditional = random.nextInt(3) == 0;
      if (passes(actor, new Act.Allow(id, FourEyes.KEPT, conditional ? 1 : 0, null))) {
        assertThat(actor).isIn(Chain.FIRST, Chain.SECOND).isNotEqualTo(requesters.get(id));
        assertThat(usesLeft.put(id, asked.get(id).maxUses())).as("approved once").isNull();
        unverified.put(id, new HashSet<>(conditional ? List.of(1) : List.of()));
      }
    }

    void raise(String actor) {
      Halt.Scope scope = any(List.of(Halt.Scope.values()));
      String target =
          switch (scope) {
            case TASK -> "T-" + random.nextInt(2);
            case BOT -> any(List.of("coder", "writer"));
            case REPOSITORY -> any(List.of("app", "site"));
            case TEAM, ORGANISATION -> null;
          };
      String id = team.fresh();
      if (passes(actor, new Act.RaiseHalt(id, scope, target))) {
        openHalts.put(id, target == null ? "all" : target);
      }
    }

    void work(String actor) {
      Subject subject = Chain.task(random.nextInt(2));
      Act.Approve approve =
          new Act.Approve(subject, Chain.COMMIT, List.of(Chain.LEAD), false, 1, null);
      Act act =
          any(
              List.of(
                  new Act.Direct(subject),
                  new Act.Proceed(subject),
                  approve,
                  new Act.Merge(
                      subject,
                      List.of(),
                      Chain.FIRST,
                      approve,
                      List.of(),
                      List.of(),
                      false,
                      List.of())));
      assertThat(team.decide(actor, act).equals("halted")).isEqualTo(isHalted(subject));
    }

    void use(String id) {
      Subject subject = Chain.task(random.nextInt(2));
      Act.Use use =
          switch (asked.get(id)) {
            case Terms.Clearance _ ->
                new Act.UseClearance(id, Effect.DEPLOY, "prod", Chain.DIGEST, subject);
            case Terms.Grant _ -> new Act.UseGrant(id, Chain.HOLDER, "T-7", subject, false);
            case null, default ->
                new Act.UseWaiver(id, Check.GATE_COMMAND, subject, Chain.COMMIT, List.of());
          };
      boolean expected =
          !isHalted(subject)
              && usesLeft.getOrDefault(id, 0) > 0
              && unverified.get(id).isEmpty()
              && team.now.isBefore(asked.get(id).expiresAt());
      String outcome = team.attempt(Authority.SERVER, use);
      assertThat(outcome.equals("leave")).as(outcome).isEqualTo(expected);
      outcomes.add(outcome);
      if (expected) {
        usesLeft.merge(id, -1, Integer::sum);
      }
    }

    boolean isHalted(Subject subject) {
      return Stream.of("all", "app", "coder", subject.task()).anyMatch(openHalts::containsValue);
    }

    boolean passes(String actor, Act.Recorded act) {
      return team.attempt(actor, act).equals("leave");
    }

    <T> T any(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  @Property(tries = 200, seed = "20261225")
  void noWalkPassesAnOpenHaltOrSpendsTwice(@ForAll long seed) {
    Walk walk = new Walk(seed);
    for (int i = 0; i < 200; i++) {
      walk.step();
    }
    assertThat(Standing.EMPTY.afterJudging(walk.team.entries).requests())
        .isEqualTo(walk.team.standing.requests());
    for (String outcome :
        List.of(
            "leave",
            "halted",
            "instrument-spent",
            "instrument-expired",
            "instrument-revoked",
            "conditions-open")) {
      Statistics.label(outcome)
          .collect(walk.outcomes.contains(outcome))
          .coverage(coverage -> coverage.check(true).percentage(p -> p > 10));
    }
  }
}
