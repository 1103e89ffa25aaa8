package org.countersign.acceptance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.acceptance.SampleTeam;
import org.countersign.core.Json;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.signature.VerifierKey;
import tools.jackson.databind.JsonNode;

/** Gathers the facts from a site that is calm again, and returns what is wrong. */
record Inquest(Site site, List<Errand> errands) {
  /** {@code checkpoint} was taken while the faults went on. */
  List<String> into(Workplace place, Path checkpoint) {
    SampleTeam team = place.team();
    List<Errand> own = errands.stream().filter(errand -> errand.team().equals(team.name)).toList();
    Map<String, Checker.Told> tasks = new HashMap<>();
    List<String> findings = new ArrayList<>();
    VerifierKey key =
        VerifierKey.parse(
            site.installation.cli("ledger", "key", "--team", team.name).exits(0).out());
    List<Checker.Landing> landings = landings(team);
    for (Errand errand : own) {
      JsonNode task = get(team, errand.task());
      if (task.path("brief").toString().contains(errand.file())) {
        tasks.put(
            errand.task(),
            new Checker.Told(task.path("state").asString(), task.path("reason").asString()));
      }
      if (task.path("state").asString().equals("merged")) {
        Verification proof =
            EvidenceVerifier.verify(
                Json.write(get(team, errand.task() + "/evidence")).getBytes(UTF_8), key);
        if (!proof.valid()
            || landings.stream()
                .noneMatch(landing ->
                    landing.commit().equals(String.valueOf(proof.commit()))
                        && landing.files().contains(errand.file()))) {
          findings.add(errand.task() + " has no evidence of its merge: " + proof);
        }
      }
    }
    findings.addAll(Checker.findings(own, tasks, landings, money(place)));
    findings.addAll(ofLedger(team, checkpoint));
    return findings.stream().map(finding -> team.name + ": " + finding).toList();
  }

  /** Processes that a bot started, and runs' folders. */
  List<String> leftOfSandboxes() {
    return Stream.concat(
            ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(Workplace.MARK))
                .map(process -> "the process " + process.pid()),
            site.replicas.stream()
                .map(replica -> replica.home.runs().toFile().listFiles())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .map(folder -> "the folder " + folder))
        .map(thing -> "a sandbox has left " + thing)
        .toList();
  }

  private JsonNode get(SampleTeam team, String path) {
    return Json.MAPPER.readTree(
        site.installation.api("GET", "/teams/" + team.name + "/tasks/" + path, "").body());
  }

  /** By git itself, and without the branch's first commit. */
  private static List<Checker.Landing> landings(SampleTeam team) {
    team.remoteGit("fsck", "--no-dangling");
    return Stream.of(
            team.remoteGit(
                    "log",
                    "--first-parent",
                    "--min-parents=1",
                    "--name-only",
                    "--format=@%H %P",
                    "main")
                .split("@", -1))
        .skip(1)
        .map(commit -> {
          List<String> lines = commit.lines().filter(line -> !line.isEmpty()).toList();
          List<String> ids = List.of(lines.getFirst().split(" ", -1));
          return new Checker.Landing(
              ids.getFirst(),
              ids.size() > 2 ? ids.getLast() : ids.getFirst(),
              lines.subList(1, lines.size()));
        })
        .toList();
  }

  private static Checker.Money money(Workplace place) {
    JsonNode month = place.team().cli("spend").exits(0).json().at("/caps/0");
    BigDecimal booked =
        month.at("/spent/cost").decimalValue().add(month.at("/reserved/cost").decimalValue());
    return new Checker.Money(
        place.model().servedMillionths(), booked.movePointRight(6).longValueExact(), place.cap());
  }

  private List<String> ofLedger(SampleTeam team, Path checkpoint) {
    String export = team.folder().resolve("ledger.jsonl").toString();
    return Stream.of(
            team.cli("ledger", "export", "--out", export),
            site.installation.cli(
                "ledger",
                "verify",
                export,
                "--key",
                team.key().toString(),
                "--signatures",
                "--since",
                checkpoint.toString()),
            team.cli("ledger", "audit"))
        .filter(ran -> ran.exit() != 0)
        .map(ran -> "the ledger is not valid: " + ran)
        .toList();
  }
}
