package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Handler;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.scan.TextScans;
import org.countersign.core.authority.Authority;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.quarantine.Content;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Verdict;
import org.countersign.core.task.ScanResult;
import org.countersign.core.text.Printable;

/** Scans what arrives for a person. It keeps the verdict, and copies nothing of the content. */
@Service
final class Screening implements Handler {
  private final TextScans scans;

  @Inject
  Screening(TextScans scans) {
    this.scans = scans;
  }

  @Override
  public boolean handles(Kind kind) {
    return kind.forPerson();
  }

  @Override
  public void arrived(LockedTeam team, Peer peer, StoredEnvelope stored, Envelope envelope) {
    List<Finding> findings =
        scans.scan(team, label(envelope.kind()), text(envelope.body())).open(team.standing());
    Verdict verdict = Verdict.of(findings);
    EnvelopeNotes notes = new EnvelopeNotes(team.tx(), team.id());
    notes.file(stored, envelope.header().answers(), envelope.body());
    notes.scanned(stored, verdict);
    if (!findings.isEmpty()) {
      team.ledger()
          .append(
              stored.chain(),
              "envelope-flagged",
              Authority.SERVER,
              Map.of(
                  "envelope",
                  stored.name(),
                  "verdict",
                  verdict.name(),
                  "rules",
                  ScanResult.rules(findings)));
    }
  }

  /** Outside any transaction. */
  TextScans.Scanned scan(Caller caller, String team, Body body) {
    return scans.scan(caller, team, label(body.kind()), text(body));
  }

  /** What is longer can be neither sent nor applied. */
  private static String text(Body body) {
    return Printable.clip(Content.of(body).whole(), Content.LONGEST);
  }

  /** That of what it becomes, so that one exemption serves for both scans. */
  private static String label(Kind kind) {
    return switch (kind) {
      case BRIEF -> "brief";
      case KNOWLEDGE -> "page";
      default -> "envelope";
    };
  }
}
