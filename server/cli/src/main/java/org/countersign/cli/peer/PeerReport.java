package org.countersign.cli.peer;

import java.util.List;
import java.util.Objects;
import org.countersign.cli.invocation.Output;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerView;

/** Cards and peers, for people. */
record PeerReport(Output output) {
  void identity(IdentityView own) {
    output.table(
        List.of(
            List.of("Name", own.name()),
            List.of("Fingerprint", own.fingerprint()),
            List.of("Inbox", Objects.requireNonNullElse(own.inbox(), "-")),
            List.of("Mailbox", Objects.requireNonNullElse(own.mailbox(), "-"))));
  }

  void forWouf(IdentityView own) {
    output.line("# In team/federation/allowed_signers. Its fingerprint is " + own.sshFingerprint());
    output.line(own.allowedSigners());
    output.line("# In config.ini, add %s to peers under [federation].".formatted(own.name()));
  }

  void list(PeerList list) {
    output.table(
        List.of("PEER", "STATE", "DIALECT", "WAY", "EXPIRES", "FINGERPRINT"),
        list.peers().stream()
            .map(peer ->
                List.of(
                    peer.name(),
                    peer.state().word(),
                    peer.dialect().word(),
                    peer.terms().route().way().word(),
                    peer.terms().expiresAt().toString(),
                    peer.fingerprint()))
            .toList(),
        "The team has no peer.");
    output.section(
        "Waiting for approval",
        list.waiting().stream().map(each -> each.request() + "  " + each.summary()).toList());
  }

  void peer(PeerView peer) {
    output.line(
        "%s (%s) is %s.".formatted(peer.name(), peer.dialect().word(), peer.state().word()));
    output.line("");
    output.table(
        peer.terms().members().entrySet().stream()
            .map(term -> List.of(term.getKey(), term.getValue()))
            .toList());
    output.line("");
    output.table(
        List.of("FINGERPRINT", "STATE", "TRUSTED BY"),
        peer.keys().stream()
            .map(key ->
                List.of(
                    key.fingerprint(),
                    key.state().word(),
                    key.handedOver() ? "hand-over" : "comparison"))
            .toList(),
        "");
  }
}
