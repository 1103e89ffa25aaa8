package org.countersign.app.peer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.Changed;

/** The teams alder and birch, each a team of one, which have paired with each other. */
public record PairedTeams(Side alder, Side birch) {
  /** In two installations, each with its own database and keys. Files travel by hand. */
  public static PairedTeams apart(Path folder) {
    return paired(Side.of(folder, "alder", false), Side.of(folder, "birch", true));
  }

  /** In two organisations of one installation, which saves the start of the second. */
  public static PairedTeams together(Path folder) {
    return paired(Side.of(folder, "alder", false), Side.of(folder, "birch", false));
  }

  private static PairedTeams paired(Side alder, Side birch) {
    assertThat(alder.pair(birch, TermsForm.UNCHANGED).applied()).isTrue();
    assertThat(birch.pair(alder, TermsForm.UNCHANGED).applied()).isTrue();
    return new PairedTeams(alder, birch);
  }

  /** Terms as the API takes them, such as {@code {"kinds": ["brief"], "per_hour": 10}}. */
  public static TermsForm terms(String json) {
    return Json.read(json, TermsForm.class);
  }

  /**
   * One team, which has the same name among peers. Use {@link #team} only inside {@link #call} or
   * {@link #run}, where it finds its own installation's services.
   */
  public record Side(TestTeam team, TeamId id, boolean second) {
    /** With its name and keys, and no peer. */
    public static Side of(Path folder, String name, boolean second) {
      return on(
          second,
          () -> {
            Database database = Services.get(Database.class);
            Caller first = Services.newPerson(TestDatabase.newOrganisation(database), true);
            TestTeam team = new TestTeam(folder, name, first);
            team.apply();
            Services.get(Identities.class).set(first, name, name, null, null);
            return new Side(
                team,
                database.call(first.organisation(), tx -> Access.team(tx, first, name)),
                second);
          });
    }

    private static <T> T on(boolean second, Supplier<T> work) {
      return second ? Services.onSecond(work) : Services.onFirst(work);
    }

    public String name() {
      return team.name;
    }

    /** Its operator, admin, lead and approver. */
    public Caller lead() {
      return team.first;
    }

    public <T> T call(Supplier<T> work) {
      return on(second, work);
    }

    public void run(Runnable work) {
      var _ =
          call(() -> {
            work.run();
            return true;
          });
    }

    public <T> T get(Class<T> service) {
      return call(() -> Services.get(service));
    }

    public <T> T inTransaction(Function<Tx, T> work) {
      return get(Database.class).call(id.organisation(), work);
    }

    /** In one transaction, under the team's lock. */
    public <T> T locked(Function<LockedTeam, T> work) {
      return inTransaction(tx -> work.apply(get(Decisions.class).lock(tx, id)));
    }

    public TeamIdentity identity() {
      return inTransaction(tx -> get(Identities.class).require(tx, id));
    }

    public IdentityView card() {
      return get(Pairings.class).list(lead(), name()).identity();
    }

    /** The other team, as this one knows it. */
    public Peer peer(Side other) {
      return inTransaction(tx -> get(Peers.class).get(tx, id, other.name()));
    }

    public Changed pair(Side other, TermsForm terms) {
      IdentityView theirs = other.card();
      return get(Pairings.class)
          .pair(lead(), name(), theirs.card(), null, theirs.fingerprint(), terms);
    }

    /** Pairs with a WOUF team that has this public key or line of allowed_signers. */
    public Changed pairWouf(String peer, String key, TermsForm terms) {
      Pairings pairings = get(Pairings.class);
      String fingerprint = pairings.inspect(lead(), name(), key, peer).fingerprint();
      return pairings.pair(lead(), name(), key, peer, fingerprint, terms);
    }

    public Changed setTerms(Side other, String json) {
      return get(Pairings.class).setTerms(lead(), name(), other.name(), terms(json));
    }
  }
}
