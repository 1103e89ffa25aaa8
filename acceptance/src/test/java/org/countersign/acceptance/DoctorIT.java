package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.Json;
import org.countersign.core.integrity.PinnedParts;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** It leaves out the subjects that would call what other tests' teams name. */
class DoctorIT {
  private final Installation installation = Installation.shared();

  @Test
  void theControlsOfARealServerHoldAndABundleSaysSo(@TempDir Path folder) throws IOException {
    Path bundle = folder.resolve("support.json");

    JsonNode checks =
        installation
            .cli(
                "doctor",
                "--only",
                "database,integrity,runner,isolation",
                "--bundle",
                bundle.toString(),
                "--json")
            .exits(0)
            .json()
            .path("checks");

    assertThat(
            checks
                .valueStream()
                .filter(check -> check.path("outcome").asString().equals("pass"))
                .map(check -> check.path("name").asString()))
        .contains(
            "row-level security",
            "tenant probe",
            "integrity",
            "trial run",
            "network probe",
            "gateway probe");
    assertThat(Files.readString(bundle))
        .contains("gateway probe", "postgresql")
        .doesNotContain("127.0.0.1");
    installation.cli("doctor", "--only", "tea").exits(2);
  }

  @Test
  void theManifestPinsWhatTheServerRunsFrom() {
    JsonNode signed = installation.cli("integrity", "manifest").exits(0).json();

    PinnedParts.Opened opened =
        PinnedParts.open(
            Json.write(signed.path("envelope")), VerifierKey.parse(signed.path("key").asString()));

    assertThat(opened.manifest().pins())
        .containsKeys(
            "jar/countersign-core",
            "jar/postgresql",
            "console",
            "payara",
            "scanner-rules",
            "pack/constitution.md",
            "migration/V1__tenants.sql");
    assertThat(installation.cli("integrity", "check").exits(0).out()).contains(opened.digest());
    installation.cli("integrity", "record", "--accept", "0").exits(1);
  }
}
