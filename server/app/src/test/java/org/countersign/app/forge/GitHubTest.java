package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.app.issue.ForgeHooks;
import org.countersign.app.issue.Issues;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.TestForge;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.Json;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A task's life on the stand-in for GitHub, as an App, whose tokens git uses too. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
class GitHubTest extends ForgeContract {
  @AutoClose private GitHubStandIn hub;

  @Override
  protected TestForge host(Path bare, MergeMethod method) throws IOException {
    hub = new GitHubStandIn(bare).forApp();
    return hub;
  }

  @Override
  protected boolean has(MergeMethod method) {
    return method != MergeMethod.FAST_FORWARD;
  }

  @Test
  void aDeliveryAboutItsPullRequestWakesTheTask() throws Exception {
    start(MergeMethod.SQUASH);
    Map<Object, Object> keys = new HashMap<>((Map<?, ?>) team.repository.get("forge"));
    keys.put("webhook_secret", "HOOK");
    team.repository.put("forge", keys);
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "HOOK", "damson");
    String task = published();
    hub.close(number(task));
    byte[] body =
        Json.write(
                Map.of(
                    "repository", Map.of("full_name", GitHubStandIn.PROJECT),
                    "pull_request", Map.of("number", number(task))))
            .getBytes(UTF_8);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec("damson".getBytes(UTF_8), "HmacSHA256"));
    assertThat(settle(task).state()).isEqualTo(TaskState.READY);

    get(ForgeHooks.class)
        .take(
            get(Issues.class).list(team.first, team.name).webhook().replace(ForgeHooks.PATH, ""),
            Map.of("X-Hub-Signature-256", "sha256=" + HexFormat.of().formatHex(mac.doFinal(body)))
                ::get,
            new ByteArrayInputStream(body));

    assertThat(settle(task).state()).isEqualTo(TaskState.CANCELLED);
  }
}
