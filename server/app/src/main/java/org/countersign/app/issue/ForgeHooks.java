package org.countersign.app.issue;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.PullRequests;
import org.countersign.app.team.Secrets;
import org.countersign.core.Named;
import org.countersign.core.issue.HookDelivery;
import org.countersign.core.team.ForgeSpec;
import org.jspecify.annotations.Nullable;

/**
 * Where a team's forges deliver their webhooks. It asks for no sign-in. A delivery only makes the
 * server ask the forge sooner, so one that is replayed, late or lost changes no outcome.
 */
@Service
public final class ForgeHooks {
  /** The ids of the organisation and the team follow. */
  public static final String PATH = "/forge-hook";

  private static final String ID = "([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})";
  private static final Pattern IDS = Pattern.compile("/" + ID + "/" + ID + "/?");

  /** A forge shows the word in its list of deliveries. */
  public enum Answer implements Named {
    TAKEN(202),
    OTHER_REPOSITORY(202),
    BAD_SIGNATURE(401),
    NO_WEBHOOK(404),
    TOO_LARGE(413);

    public final int status;

    Answer(int status) {
      this.status = status;
    }
  }

  private record Hook(String repository, ForgeSpec forge) {}

  private final Database database;
  private final Decisions decisions;
  private final Secrets secrets;

  @Inject
  ForgeHooks(Database database, Decisions decisions, Secrets secrets) {
    this.database = database;
    this.decisions = decisions;
    this.secrets = secrets;
  }

  /** Below the server's address. */
  static String pathOf(TeamId team) {
    return PATH + "/" + team.organisation() + "/" + team.team();
  }

  /** {@code rest} is what follows {@link #PATH}. It never takes the team's lock. */
  public Answer take(String rest, Function<String, @Nullable String> headers, InputStream body)
      throws IOException {
    Matcher ids = IDS.matcher(rest);
    if (!ids.matches()) {
      return Answer.NO_WEBHOOK;
    }
    TeamId team = new TeamId(UUID.fromString(ids.group(1)), UUID.fromString(ids.group(2)));
    List<Hook> hooks = database.call(team.organisation(), tx -> hooks(tx, team));
    if (hooks.isEmpty()) {
      return Answer.NO_WEBHOOK;
    }
    byte[] bytes = body.readNBytes(HookDelivery.MAX_BYTES + 1);
    if (bytes.length > HookDelivery.MAX_BYTES) {
      return Answer.TOO_LARGE;
    }
    HookDelivery delivery = new HookDelivery(headers, bytes);
    Instant now = decisions.now();
    Map<List<Object>, Boolean> proofs = new HashMap<>();
    List<Hook> proven =
        hooks.stream()
            .filter(hook ->
                proofs.computeIfAbsent(
                    List.of(hook.forge().kind(), hook.forge().webhookSecret()),
                    _ -> proves(team, hook.forge(), delivery, now)))
            .toList();
    if (proven.isEmpty()) {
      database.run(team.organisation(), tx -> new WatchRows(tx, team).refused(now));
      return Answer.BAD_SIGNATURE;
    }
    HookDelivery.About about = delivery.about(proven.getFirst().forge().kind());
    // Forges ignore the letter case of these names.
    List<Hook> meant =
        proven.stream()
            .filter(hook -> hook.forge().project().equalsIgnoreCase(about.project()))
            .toList();
    meant.forEach(hook -> wake(team, hook, delivery.event(hook.forge().kind()), about, now));
    return meant.isEmpty() ? Answer.OTHER_REPOSITORY : Answer.TAKEN;
  }

  private boolean proves(TeamId team, ForgeSpec forge, HookDelivery delivery, Instant now) {
    return secrets
        .webhookSecretOf(team, forge)
        .filter(secret -> delivery.isFrom(forge.kind(), secret, now))
        .isPresent();
  }

  private void wake(TeamId team, Hook hook, String event, HookDelivery.About about, Instant now) {
    database.run(
        team.organisation(),
        tx -> {
          WatchRows rows = new WatchRows(tx, team);
          rows.delivered(hook.repository(), event, now);
          if (about.issue()) {
            rows.lookSoon(hook.repository(), now);
          }
          if (about.pullRequest() > 0) {
            PullRequests.lookSoon(tx, team, about.pullRequest(), now);
          }
        });
  }

  private List<Hook> hooks(Tx tx, TeamId team) {
    if (new WatchRows(tx, team).isEmpty()) {
      return List.of();
    }
    return decisions.policy(tx, team).repositories().stream()
        .flatMap(repository ->
            Stream.ofNullable(repository.forge())
                .filter(forge -> forge.webhookSecret() != null)
                .map(forge -> new Hook(repository.name(), forge)))
        .toList();
  }
}
