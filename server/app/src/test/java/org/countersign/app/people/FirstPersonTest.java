package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.app.keys.Seals;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstPersonTest {
  private static final int REPLICAS = 6;

  @TempDir Path folder;

  @Test
  void replicasThatStartTogetherShareOnePersonAndOneToken() throws Exception {
    Home first = new Home(folder.resolve("first"));
    EmbeddedPostgres postgres = EmbeddedPostgres.start(first);
    giveKey(first, "0001", 1);
    try (Database database = new Database(first);
        ExecutorService pool = Executors.newFixedThreadPool(REPLICAS)) {
      CyclicBarrier together = new CyclicBarrier(REPLICAS);
      List<Callable<Caller>> starts = new ArrayList<>();
      for (int n = 0; n < REPLICAS; n++) {
        FirstPerson replica = firstPerson(database, giveKey(home(n), "0001", 1));
        starts.add(() -> {
          // Each has its connection by then, so that they do meet.
          database.inDirectory(tx -> tx.one("select pg_sleep(0.3)", row -> true));
          together.await();
          return replica.ensure();
        });
      }
      Set<Caller> people = new HashSet<>();
      for (Future<Caller> start : pool.invokeAll(starts)) {
        people.add(start.get());
      }
      assertThat(people).hasSize(1);
      Credentials credentials = credentials(database, first);
      for (int n = 0; n < REPLICAS; n++) {
        assertThat(credentials.holderOf(token(home(n)))).contains(people.iterator().next());
      }

      Home later = giveKey(giveKey(home(REPLICAS), "0001", 1), "0002", 2);
      firstPerson(database, later).ensure();
      assertThat(credentials(database, later).holderOf(token(later))).isPresent();
      assertThat(credentials(database, later).holderOf(token(home(0))))
          .as("the token of an older key")
          .isEmpty();
    } finally {
      postgres.stop();
    }
  }

  private Home home(int replica) {
    return new Home(folder.resolve("replica-" + replica));
  }

  private static String token(Home home) throws IOException {
    return Files.readString(home.token()).strip();
  }

  private static Home giveKey(Home home, String generation, int content) throws IOException {
    Files.write(
        Files.createDirectories(home.wrappingKeys())
            .resolve("sign-in." + generation + "-0123456789abcdef"),
        Arrays.copyOf(new byte[] {(byte) content}, 32));
    return home;
  }

  private static Credentials credentials(Database database, Home home) {
    return new Credentials(database, Clock.systemUTC(), new Seals(new WrappingKeys(home)));
  }

  private static FirstPerson firstPerson(Database database, Home home) {
    WrappingKeys keys = new WrappingKeys(home);
    Seals seals = new Seals(keys);
    Operators operators = new Operators(seals);
    Clock clock = Clock.systemUTC();
    return new FirstPerson(
        database,
        credentials(database, home),
        home,
        keys,
        clock,
        operators,
        new Organisations(
            database,
            seals,
            clock,
            operators,
            get(Roles.class),
            get(Invitations.class),
            get(PeopleRecord.class)));
  }
}
