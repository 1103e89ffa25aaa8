package org.countersign.core.request;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.danger.Danger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A waiver, clearance, grant or change as people and scripts see it.
 *
 * @param team the team in whose ledger it is
 * @param summary its terms as a sentence
 * @param details for a policy, the differences, with "!" before each that widens
 * @param dangers the dangerous changes that it asks about; none once their task is erased
 * @param verdict of an approved clearance: PASS or CONDITIONAL_PASS
 * @param signedWith the fingerprint of the approver's SSH key
 * @param problem why an instrument cannot be used now, or why the caller cannot approve it
 * @param actions what the caller may do now; a hint, since each act is decided again
 */
public record RequestView(
    String id,
    String team,
    Terms.Kind kind,
    Request.State state,
    String summary,
    JsonNode terms,
    List<String> details,
    List<Danger> dangers,
    Deed requested,
    String ticket,
    @Nullable Deed approved,
    @Nullable Deed closed,
    @Nullable FourEyes fourEyes,
    @Nullable String signedWith,
    @Nullable String verdict,
    List<Condition> conditions,
    List<Deed> uses,
    @Nullable Integer maxUses,
    Instant expiresAt,
    @Nullable String problem,
    boolean signatureNeeded,
    List<Action> actions) {

  /** One condition of a clearance. They count from 1. */
  public record Condition(int number, String text, @Nullable Deed verified) {}

  /** What a person can do to a request. */
  public enum Action implements Named {
    APPROVE,
    DECLINE,
    WITHDRAW,
    VERIFY,
    REVOKE
  }
}
