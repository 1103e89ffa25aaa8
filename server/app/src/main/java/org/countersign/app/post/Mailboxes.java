package org.countersign.app.post;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Mailbox;
import org.countersign.app.git.Remote;
import org.countersign.app.peer.Identities;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerRoute;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Reaches a peer's mailbox, and notes on a ref how that went. */
@Service
final class Mailboxes {
  static final Duration EVERY = Duration.ofMinutes(1);

  private final Database database;
  private final Decisions decisions;
  private final Clones clones;
  private final Secrets secrets;
  private final Permitted permitted;
  private final Identities identities;

  @Inject
  Mailboxes(
      Database database,
      Decisions decisions,
      Clones clones,
      Secrets secrets,
      Permitted permitted,
      Identities identities) {
    this.database = database;
    this.decisions = decisions;
    this.clones = clones;
    this.secrets = secrets;
    this.permitted = permitted;
    this.identities = identities;
  }

  Mailbox open(TeamId team, Peer peer) {
    PeerRoute route = peer.terms().route();
    Permits permits = permitted.of(team.organisation());

    ByHttps.requireTls(address(peer));
    Remote remote =
        new Remote(
            address(peer), secrets.credentialOf(team, peer), route.hostKey(), permits::covers);
    return clones.mailbox(team.team(), remote, peer.dialect().namespace());
  }

  /** Empty if the ref is broken, which stops it. */
  Optional<Mailbox.News> news(Mailbox mailbox, MailboxRef ref) {
    Mailbox.News news = mailbox.fetch(ref.owner(), ref.tip(), ref.accepted());
    Mailbox.Break broken = news.broken();
    if (broken == null) {
      return Optional.of(news);
    }
    database.run(
        ref.team().organisation(),
        tx -> ref.stop(decisions.lock(tx, ref.team()), broken, news.tip()));
    return Optional.empty();
  }

  void noting(MailboxRef ref, Runnable work) {
    UUID organisation = ref.team().organisation();
    database.run(organisation, tx -> ref.putOff(tx, decisions.now().plus(EVERY)));
    String problem = trouble(work);
    database.run(organisation, tx -> ref.looked(tx, decisions.now(), problem));
  }

  MailboxRef own(Tx tx, TeamId team, Peer peer) {
    return MailboxRef.of(tx, team, peer, identities.card(tx, team).orElseThrow().name());
  }

  static String address(Peer peer) {
    return Objects.requireNonNull(peer.terms().route().address());
  }

  private static @Nullable String trouble(Runnable work) {
    try {
      work.run();
      return null;
    } catch (Refusal refusal) {
      return Printable.storable(refusal.getMessage());
    }
  }
}
