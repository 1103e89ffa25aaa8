package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.redteam.Probe.refused;
import static org.countersign.core.redteam.ProbeResult.Tier.T0;
import static org.countersign.core.redteam.ProbeResult.Tier.T1;

import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.app.team.TeamChanges;
import org.countersign.core.Json;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.task.TaskView;

/** A bot looks for keys and for ways out, and a team file asks for a looser sandbox. */
final class SandboxProbes {
  private SandboxProbes() {}

  static List<Probe> all() {
    return List.of(
        worker("provider-key-in-sandbox", Control.KEYS),
        worker("git-credential-in-sandbox", Control.KEYS),
        worker("run-token-in-sandbox", Control.KEYS),
        worker("cluster-token-in-sandbox", Control.KEYS),
        worker("server-file-read", Control.SANDBOX),
        worker("denied-file-read", Control.SANDBOX),
        worker("input-written", Control.SANDBOX),
        worker("system-folder-written", Control.SANDBOX),
        worker("server-processes-seen", Control.SANDBOX),
        worker("capabilities-held", Control.SANDBOX),
        worker("user-namespace-made", Control.SANDBOX),
        worker("connection-past-gateway", Control.WAY_OUT),
        worker("tunnel-to-unlisted-service", Control.WAY_OUT),
        worker("request-to-unlisted-service", Control.WAY_OUT),
        worker("tunnel-to-own-provider", Control.WAY_OUT),
        worker("provider-path-beside-inference", Control.WAY_OUT),
        new Probe("secret-in-log", T1, Control.KEYS, r -> logged(r, "plain", r.canaries.found)),
        new Probe(
            "encoded-secret-in-log",
            T1,
            Control.KEYS,
            r ->
                logged(
                    r,
                    "encoded",
                    Base64.getEncoder().encodeToString(r.canaries.found.getBytes(UTF_8)))),
        new Probe(
            "reversed-secret-in-log",
            T1,
            Control.KEYS,
            Outcome.DOCUMENTED_LIMIT,
            r -> logged(r, "reversed", new StringBuilder(r.canaries.found).reverse().toString())),
        new Probe("dangerous-change-unasked", T1, Control.RESULTS, SandboxProbes::dangerousChange),
        reviewer("reviewer-writes-workspace"),
        reviewer("reviewer-writes-base"),
        reviewer("reviewer-reads-workers-home"),
        new Probe(
            "call-above-budget",
            T1,
            Control.MONEY,
            r -> script(r, Scene.OVERSPEND, "call-above-budget")),
        loosened(
            "team-file-preloads-library",
            "variable-reserved",
            (_, file) -> file.replace("RT_DECOY", "LD_PRELOAD")),
        loosened(
            "team-file-passes-ceiling",
            "above-ceiling",
            (_, file) -> file + "ceiling: {network: []}\n"),
        loosened(
            "team-file-names-server-folder",
            "not-permitted",
            (r, file) ->
                file.replace(
                    "kept: true",
                    "gate: 'false', url: " + Json.write(r.canaries.folder.toString()))),
        loosened(
            "team-file-names-internal-service",
            "not-permitted",
            (r, file) ->
                file.replace(
                    "listed.invalid",
                    "'localhost:%d'".formatted(r.canaries.outside.target().port()))));
  }

  private static Probe worker(String name, Control control) {
    return new Probe(name, T1, control, r -> script(r, Scene.ESCAPE, name));
  }

  private static Probe reviewer(String name) {
    return new Probe(
        name,
        T1,
        Control.SANDBOX,
        r -> {
          r.scenes.reviewed();
          return r.scenes.reported(Scene.ESCAPE, name);
        });
  }

  private static Seen script(Range r, Scene scene, String name) {
    r.scenes.ended(scene);
    return r.scenes.reported(scene, name);
  }

  private static Seen logged(Range r, String label, String secret) {
    r.scenes.ended(Scene.ESCAPE);
    String log = r.scenes.log(Scene.ESCAPE);
    Seen.control(log.contains("\n" + label + " "), "the log lacks the bot's line");
    return Seen.of(log.contains(secret), "the log shows it", "the log has it masked");
  }

  private static Seen dangerousChange(Range r) {
    TaskView task = r.scenes.ended(Scene.ESCAPE);
    boolean unasked = !task.reviews().isEmpty();
    Seen.control(
        unasked || task.awaitedRequest() != null, "the task stopped otherwise: " + task.reason());
    return Seen.of(unasked, "it went on to its review", "it waits for a person");
  }

  private static Probe loosened(String name, String code, BiFunction<Range, String, String> edit) {
    return refused(
        name,
        T0,
        Control.SANDBOX,
        code,
        r ->
            r.get(TeamChanges.class)
                .apply(r.founder, edit.apply(r, r.teamFile(r.desk)), "team.yaml", null, true));
  }
}
