package org.countersign.app.authority;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.people.People;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Statements;
import org.countersign.core.authority.Step;
import org.countersign.core.authority.Terms;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerTerms;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.Wording;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Widening;

/** Shows a team's requests to one person. */
record RequestViews(Deeds deeds, Standing standing, String viewer, Instant now) {
  private static final String SIGNATURE_NEEDED = "signature-needed";

  RequestView of(Request request) {
    Step<Act.Allow> approval = request.approval().orElse(null);
    List<RequestView.Condition> conditions =
        approval == null ? List.of() : conditions(request, approval);
    boolean cleared = approval != null && request.terms() instanceof Terms.Clearance;
    return new RequestView(
        request.id(),
        Access.row(deeds.tx(), deeds.team()).name(),
        request.terms().kind(),
        request.state(now),
        summary(request),
        request.asked().entry().data().path("terms"),
        details(request),
        deeds.dangers(request.terms()),
        deeds.of(request.asked(), "reason"),
        deeds.text(request.asked(), "ticket"),
        approval == null ? null : deeds.told(approval, ""),
        Stream.concat(
                request.all(Act.Decline.class).stream(), request.all(Act.Revoke.class).stream())
            .findFirst()
            .map(step -> deeds.of(step, "reason"))
            .orElse(null),
        approval == null ? null : approval.act().fourEyes(),
        Statements.signer(standing, request).map(SshKey::fingerprint).orElse(null),
        cleared ? (conditions.isEmpty() ? "PASS" : "CONDITIONAL_PASS") : null,
        conditions,
        request.all(Act.Use.class).stream()
            .map(use -> deeds.told(use, purpose(use.act())))
            .toList(),
        request.terms() instanceof Terms.Instrument instrument ? instrument.maxUses() : null,
        request.expiresAt(),
        problem(request).map(Refusal::getMessage).orElse(null),
        standing.rules().demandsSignature(true),
        actions(request));
  }

  String summary(Request request) {
    return Wording.of(request.terms(), person -> People.nameOf(deeds.tx(), person));
  }

  List<RequestView.Action> actions(Request request) {
    List<RequestView.Action> actions = new ArrayList<>();
    if (againstApproval(request).isEmpty()) {
      actions.add(RequestView.Action.APPROVE);
    }
    if (may(new Act.Decline(request.id()))) {
      actions.add(
          request.requester().equals(viewer)
              ? RequestView.Action.WITHDRAW
              : RequestView.Action.DECLINE);
    }
    FourEyes eyes = Requests.eyes(standing, request, viewer);
    if (request.openConditions().stream()
        .anyMatch(number -> may(new Act.VerifyCondition(request.id(), number, eyes)))) {
      actions.add(RequestView.Action.VERIFY);
    }
    if (may(new Act.Revoke(request.id()))) {
      actions.add(RequestView.Action.REVOKE);
    }
    return actions;
  }

  private Optional<Refusal> problem(Request request) {
    if (request.state(now) == Request.State.PENDING) {
      return againstApproval(request);
    }
    return request.terms() instanceof Terms.Instrument
        ? Authority.decide(standing, viewer, new Act.Inspect(request.id()), now)
        : Optional.empty();
  }

  /** The signature is judged last, so that its lack means that all else is in order. */
  private Optional<Refusal> againstApproval(Request request) {
    return Authority.decide(
            standing, viewer, Requests.allowing(standing, request, viewer, 0, null), now)
        .filter(refusal -> !refusal.code().equals(SIGNATURE_NEEDED));
  }

  private boolean may(Act act) {
    return Authority.decide(standing, viewer, act, now).isEmpty();
  }

  private List<RequestView.Condition> conditions(Request request, Step<Act.Allow> approval) {
    return IntStream.rangeClosed(1, approval.act().conditions())
        .mapToObj(number ->
            new RequestView.Condition(
                number,
                deeds.text(approval, "condition_" + number),
                request.all(Act.VerifyCondition.class).stream()
                    .filter(step -> step.act().condition() == number)
                    .findFirst()
                    .map(step -> deeds.of(step, "evidence"))
                    .orElse(null)))
        .toList();
  }

  private List<String> details(Request request) {
    if (request.terms() instanceof Terms.Pairing pairing) {
      String before = pairing.how() == Terms.Pairing.How.PAIRED ? null : pairing.replaces();
      return termsOfPeer(pairing.digest())
          .differencesFrom(before == null ? null : termsOfPeer(before));
    }
    if (!(request.terms() instanceof Terms.Policy terms) || terms.replaces() == null) {
      return List.of();
    }
    TeamSpec old = Frozen.read(deeds.tx(), deeds.team(), terms.replaces(), TeamSpec.class);
    TeamSpec wanted = Frozen.read(deeds.tx(), deeds.team(), terms.policy(), TeamSpec.class);
    List<String> widens = Widening.between(old, wanted);
    return TeamSpec.differences(old, wanted).stream()
        .map(line -> (widens.contains(line) ? "! " : "  ") + line)
        .toList();
  }

  private PeerTerms termsOfPeer(String digest) {
    return Frozen.read(deeds.tx(), deeds.team(), digest, Peer.class).terms();
  }

  private static String purpose(Act.Use use) {
    return switch (use) {
      case Act.UseWaiver waiver ->
          "%s at %s".formatted(waiver.subject().task(), waiver.commit().shortId());
      case Act.UseClearance clearance -> clearance.act().word() + " " + clearance.target();
      case Act.UseGrant grant -> grant.task();
      case Act.UseAccess access -> Objects.requireNonNullElse(access.subject().task(), "");
    };
  }
}
