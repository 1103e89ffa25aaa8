package org.countersign.core.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What the files do not say. The keys are agentteams' HMAC keys, and are never stored.
 *
 * @param repository the team's repository that the files are about. Default: its first.
 * @param bot whose sandbox an awf spec describes. Default: the first worker.
 * @param zone of WOUF's cron lines
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ImportOptions(
    @Nullable String repository,
    @Nullable String bot,
    @Nullable String zone,
    @Nullable String decisionKey,
    @Nullable String waiverKey,
    @Nullable String grantKey) {
  public static final ImportOptions NONE = new ImportOptions(null, null, null, null, null, null);

  @Override
  public String toString() {
    return "ImportOptions";
  }
}
