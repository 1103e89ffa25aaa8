package org.countersign.app.api;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Set;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Holds a named token to its scopes. A route that changes something needs admin unless listed. */
public final class Scopes implements ContainerRequestFilter {
  private static final Set<String> WORK =
      Set.of(
          "submitTask",
          "uploadFiles",
          "addFilePart",
          "discardFileParts",
          "removeFile",
          "requestChanges",
          "answerTask",
          "makeDraft",
          "editDraft",
          "confirmDraft",
          "dropDraft",
          "lookForIssues",
          "draftIssueAgain",
          "cancelTask",
          "retryTask",
          "classifyWork",
          "proposeGoal",
          "planGoal",
          "replanGoal",
          "cancelGoal",
          "startChecks",
          "tellLead",
          "stopLead",
          "refreshInventories",
          "raiseHalt",
          "denyCall",
          "pauseSchedule",
          "askWitness",
          "pullEnvelopes",
          "withdrawEnvelope",
          "dismissSchedule",
          "createPage",
          "savePage",
          "retirePage",
          "requestWaiver",
          "requestClearance",
          "requestGrant",
          "useClearance",
          "revokeExemption",
          "revokePeer",
          "revokeInstrument");
  private static final Set<String> APPROVE =
      Set.of(
          "approveTask",
          "agreeToGoal",
          "approveRequest",
          "declineRequest",
          "verifyCondition",
          "retractHalt",
          "settleFork",
          "dismissAlarm",
          "sendBack",
          "allowCall",
          "chooseOption",
          "confirmProposal",
          "sendEnvelope",
          "applyEnvelope",
          "sendResult",
          "declineEnvelope",
          "declineProposal",
          "grantExemption");

  /** They hand out a way in, by which a token would outgrow its scopes or outlive its expiry. */
  private static final Set<String> WAYS_IN =
      Set.of(
          "makeSignInLink",
          "makeToken",
          "createToken",
          "invitePerson",
          "issueLink",
          "createOrganisation",
          "inviteAdmin",
          "addSigningKey");

  @Context private @Nullable ResourceInfo route;

  @Override
  public void filter(ContainerRequestContext request) {
    if (SignIn.isSignedIn(request.getSecurityContext())) {
      require(
          SignIn.caller(request.getSecurityContext()),
          Objects.requireNonNull(route).getResourceMethod());
    }
  }

  static void require(Caller caller, Method route) {
    TokenLimits limits = caller.limits();
    if (limits == null || route.isAnnotationPresent(GET.class)) {
      return;
    }
    String name = route.getName();
    if (name.equals("callMcp")) {
      // Each tool asks for its own scope.
      return;
    }
    Scope needed =
        WORK.contains(name) ? Scope.WORK : APPROVE.contains(name) ? Scope.APPROVE : Scope.ADMIN;
    if (limits.service() && needed.needsPerson()) {
      throw forbidden(
          "person-needed",
          "This needs a person, and the token is a service's.",
          "Do it in the console, or with a token of your own.");
    }
    if (WAYS_IN.contains(name)) {
      throw forbidden(
          "scope-missing",
          "A named token cannot make tokens, links or keys to sign with.",
          "Do it in the console.");
    }
    if (!caller.may(needed)) {
      throw forbidden(
          "scope-missing",
          "This needs a token with the scope %s.".formatted(needed.word()),
          "Make one on the console's page Tokens.");
    }
  }

  private static Refusal forbidden(String code, String reason, String remedy) {
    return new Refusal(Refusal.Kind.FORBIDDEN, code, reason, remedy);
  }
}
