package org.countersign.core.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.countersign.core.ledger.CanonicalJson;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.jspecify.annotations.Nullable;

/** The text that an approver signs. The verifier makes it again, so its bytes never change. */
public final class Statements {
  public static final String NAMESPACE = "countersign-approval";

  private Statements() {}

  public static String of(Standing standing, Request request, int conditions) {
    return head(standing)
        + "request %s\n".formatted(request.id())
        + "requester %s\n".formatted(request.requester())
        + "conditions "
        + conditions
        + "\n"
        + "data %s\n"
            .formatted(new String(CanonicalJson.bytes(request.asked().entry().data()), UTF_8));
  }

  public static String of(Standing standing, Act.Approve approve) {
    return head(standing)
        + "task %s\n".formatted(approve.subject().task())
        + "repository %s\n".formatted(approve.subject().repository())
        + "commit %s\n".formatted(approve.commit())
        + "approval "
        + approve.number()
        + "\n";
  }

  /** The key with which the request's approver signed, if they did. */
  public static Optional<SshKey> signer(Standing standing, Request request) {
    return request
        .approval()
        .map(Step::act)
        .flatMap(allow -> signer(allow.signature(), of(standing, request, allow.conditions())));
  }

  public static Optional<SshKey> signer(@Nullable String signature, String statement) {
    return Optional.ofNullable(signature)
        .map(armoured -> SshSignature.signer(armoured, statement.getBytes(UTF_8), NAMESPACE));
  }

  private static String head(Standing standing) {
    return NAMESPACE + "/1\nledger " + standing.origin() + "\n";
  }
}
