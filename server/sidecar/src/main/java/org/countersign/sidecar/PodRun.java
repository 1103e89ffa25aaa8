package org.countersign.sidecar;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.runner.init.Init;
import org.countersign.sidecar.Link.Word;
import org.jspecify.annotations.Nullable;

/** The one run of a pod. It outlasts any number of links, and so the servers at their other end. */
final class PodRun {
  /** Where things are. */
  record Places(Path mounts, Path standardInput, Path spool) {}

  private final Places places;
  private final GatewayLine gateway;
  private final Future<Init> init;
  private final Spool spool;
  private final CountDownLatch released = new CountDownLatch(1);
  private List<Preparation.Folder> folders = List.of();
  private Stamps arrived = new Stamps();
  private boolean proven;
  private volatile @Nullable Sandbox sandbox;

  PodRun(Places places, GatewayLine gateway, Future<Init> init) throws IOException {
    this.places = places;
    this.gateway = gateway;
    this.init = init;
    spool = new Spool(places.spool());
  }

  boolean isReleased() {
    return released.getCount() == 0;
  }

  /** Gives the server that long to collect the result of a run that has started. */
  void awaitRelease(Duration patience) throws InterruptedException {
    if (sandbox != null) {
      var _ = released.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** Does what the server says, until it releases the pod or the link breaks. */
  void serve(Link link) throws IOException, InterruptedException, ExecutionException {
    link.send(Word.HELLO, out -> out.writeBoolean(sandbox != null));
    while (!isReleased()) {
      Link.Frame frame = link.receive();
      Sandbox running = sandbox;
      try {
        switch (frame.word()) {
          case PREPARE -> prepare(Preparation.read(frame.content()), link);
          case GO -> go(frame.content(), link);
          case FOLLOW -> follow(frame.content().readLong(), link);
          case STOP -> {
            if (running != null) {
              running.stop();
            }
          }
          case RELEASE -> released.countDown();
          default -> throw new ProtocolException(frame.word() + " is not for a sidecar.");
        }
      } catch (Refusal refusal) {
        link.send(Word.REFUSED, out -> Wire.write(refusal, out));
      }
    }
  }

  private void prepare(Preparation preparation, Link link)
      throws IOException, InterruptedException, ExecutionException {
    if (sandbox != null) {
      throw new ProtocolException("A pod is used once.");
    }
    proven = false;
    FutureTask<Boolean> canary =
        new FutureTask<>(() ->
            Canary.keepsAnswering(
                preparation.canary(), gateway.roundTrip(), preparation.patience()));
    Thread.ofPlatform().daemon().start(canary);
    folders = preparation.folders();
    arrived = new Stamps();
    TreeReader files = new TreeReader(link.files(), arrived);
    try {
      for (int i = 0; i < folders.size(); i++) {
        // The script that makes it too may still be at work.
        files.read(Files.createDirectories(mount(i)));
      }
      Files.deleteIfExists(places.standardInput());
      files.content(places.standardInput());
    } catch (FileSystemException e) {
      canary.cancel(false);
      // The server reads no answer before it has sent all.
      while (link.receive().word() == Word.FILES) {}
      throw Wire.notPutIn(e);
    }
    link.expect(Word.READY);
    proven = !canary.get();
    long own = (int) Files.getAttribute(places.standardInput(), "unix:uid");
    link.send(Word.READY, new Readiness(!proven, init.get().user(), own)::writeTo);
  }

  private void go(DataInputStream order, Link link)
      throws IOException, InterruptedException, ExecutionException {
    if (!proven || sandbox != null) {
      throw new ProtocolException("A command starts once, and only behind a proven policy.");
    }
    List<Path> writable = new ArrayList<>();
    for (int i = 0; i < folders.size(); i++) {
      if (folders.get(i) != Preparation.Folder.READ_ONLY) {
        writable.add(mount(i));
      }
    }
    Limits limits = Wire.limits(order);
    Sandbox started = init.get().run(order.readAllBytes(), limits, writable, spool);
    sandbox = started;
    Thread.ofPlatform().daemon().start(() -> spool.end(started.await()));
    link.send(Word.STARTED);
  }

  /** On a thread of its own, so that a stop is still heard. */
  private void follow(long known, Link link) {
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            Ending ending = spool.replay(known, link);
            link.send(Word.ENDED, out -> Wire.write(ending, out));
            if (Wire.bringsFiles(ending)) {
              handBack(link);
            }
          } catch (IOException | InterruptedException broken) {
            link.close();
          }
        });
  }

  private void handBack(Link link) throws IOException {
    try {
      link.sendFiles(out -> {
        for (int i = 0; i < folders.size(); i++) {
          if (folders.get(i) == Preparation.Folder.RETURNED) {
            new TreeWriter(out, arrived).write(mount(i));
          }
        }
      });
    } catch (FileSystemException e) {
      link.send(Word.REFUSED, out -> Wire.write(Wire.notTakenBack(e), out));
    }
  }

  private Path mount(int number) {
    return places.mounts().resolve(Integer.toString(number));
  }
}
