package org.countersign.core.dependency;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pom.xml",
        "web/Package.JSON",
        "a/b/Cargo.lock",
        "requirements/dev.txt",
        "dev-requirements.in",
        "svc/.npmrc",
        ".cargo/config.toml",
        ".mvn/settings.xml",
        "src/App.csproj",
        "NuGet.Config",
        ".gitmodules"
      })
  void knowsManifestsLocksAndRedirections(String path) {
    assertThat(Manifests.includes(path)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"README.md", "docs/requirements.md", "src/Lock.java", "pom.xml/a.txt", ".nvmrc"})
  void leavesOtherFilesAlone(String path) {
    assertThat(Manifests.includes(path)).isFalse();
  }
}
