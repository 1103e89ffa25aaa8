package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostImageTest {
  @Test
  void followsThePackageListAndCanBeRecomputedByHand(@TempDir Path root) throws Exception {
    Path list = Files.createDirectories(root.resolve("var/lib/dpkg")).resolve("status");
    Files.writeString(list, "Package: git\n");
    HostImage image = new HostImage(root);
    String before = image.digest();

    Files.writeString(list, "Package: git\n\nPackage: make\n");

    Process byHand =
        new ProcessBuilder("sh", "-c", "sha256sum var/lib/dpkg/status | sha256sum")
            .directory(root.toFile())
            .start();
    assertThat(image.digest())
        .isNotEqualTo(before)
        .isEqualTo("sha256:" + new String(byHand.getInputStream().readNBytes(64), UTF_8));
  }
}
