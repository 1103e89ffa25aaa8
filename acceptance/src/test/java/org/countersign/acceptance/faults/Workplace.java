package org.countersign.acceptance.faults;

import java.math.BigDecimal;
import java.util.Map;
import java.util.UUID;
import org.countersign.acceptance.SampleTeam;
import org.countersign.acceptance.StreamingModel;

/**
 * A team whose worker calls a model, writes the file that its brief names, and leaves a process
 * behind for its sandbox to end.
 *
 * @param cap what the team may spend in a month, in millionths
 */
record Workplace(SampleTeam team, StreamingModel model, long cap) {
  /** What the stand-in invoices for one call. */
  static final long CALL = 160_000;

  /** In the command line of each process that a worker leaves behind. */
  static final String MARK = "left-" + UUID.randomUUID();

  private static final String WORKER =
      """
      sh -c 'sleep 7200; : %s' >/dev/null 2>&1 &
      curl -sf -o /dev/null --data-binary '%s' "$ANTHROPIC_BASE_URL/v1/messages" || exit 1
      file=$(grep -o 'docs/note-[0-9]*.md' "$COUNTERSIGN_BRIEF" | head -1)
      echo "$file" > "$file"
      """
          .formatted(MARK, StreamingModel.request("whole"));

  /** Its budget is enough for that many calls. */
  static Workplace at(Site site, int calls) {
    SampleTeam team = new SampleTeam(site.installation).worker(WORKER);
    team.repository.put(
        "url", "http://%s/%s/remote.git".formatted(site.remote.address(), team.name));
    team.repository.put("credential_secret", "GIT_TOKEN");
    team.file.put(
        "budget", Map.of("per_month", Map.of("cost", BigDecimal.valueOf(calls * CALL, 6))));
    StreamingModel model = site.open(new StreamingModel());
    model.serve(team).secret("GIT_TOKEN", Site.GIT_TOKEN);
    return new Workplace(team, model, calls * CALL);
  }
}
