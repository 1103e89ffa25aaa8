package org.countersign.kubernetes;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.init.InitLaunch;
import org.countersign.sidecar.Link;
import org.countersign.sidecar.Link.Word;
import org.countersign.sidecar.PodLayout;
import org.countersign.sidecar.Preparation;
import org.countersign.sidecar.Readiness;
import org.countersign.sidecar.TreeWriter;
import org.countersign.sidecar.Wire;

/** Puts a run's files into its pod, has the network policy proven, and lets the command go. */
record Handover(SandboxSpec spec, InetSocketAddress canary, Duration patience) {
  private static final System.Logger LOG = System.getLogger(Handover.class.getName());
  private static final int CANARY_MILLIS = 3000;

  void prepare(Link link) throws IOException {
    List<Preparation.Folder> folders = spec.mounts().stream().map(Preparation.Folder::of).toList();
    link.send(Word.PREPARE, new Preparation(canary, patience, folders)::writeTo);
    try {
      link.sendFiles(out -> {
        TreeWriter files = new TreeWriter(out);
        for (Mount mount : spec.mounts()) {
          files.write(mount.source());
        }
        files.content(Objects.requireNonNullElse(spec.standardInput(), Path.of("/dev/null")));
      });
    } catch (FileSystemException e) {
      throw Wire.notPutIn(e);
    }
    link.send(Word.READY);
    Readiness found = Readiness.read(link.expect(Word.READY));
    if (found.canaryAnswers()) {
      Refusal refusal =
          Refusal.unavailable(
              "network-policy-ignored",
              "The cluster's network does not enforce policy: the run's pod reached the canary, which its NetworkPolicy forbids. No bot starts until that is mended.",
              "Have the cluster's admin install a network plugin that enforces NetworkPolicy, and remove any policy that allows more to the namespaces of runs.");
      LOG.log(System.Logger.Level.ERROR, refusal.getMessage());
      throw refusal;
    }
    if (found.botUser() != found.sidecarUser()) {
      throw Refusal.unavailable(
          "image-user-differs",
          "The bot's image runs as user %d, and the sidecar that brings its files as user %d."
              .formatted(found.botUser(), found.sidecarUser()),
          Faults.USER);
    }
  }

  void go(Link link) throws IOException {
    link.send(
        Word.GO,
        out -> {
          Wire.write(spec.limits(), out);
          out.write(InitLaunch.of(spec, null, PodLayout.STANDARD_INPUT).bytes());
        });
    link.expect(Word.STARTED);
  }

  boolean canaryListens() {
    try (Socket control = new Socket()) {
      control.connect(canary, CANARY_MILLIS);
      return true;
    } catch (IOException silent) {
      return false;
    }
  }
}
