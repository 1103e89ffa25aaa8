package org.countersign.sidecar;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.countersign.runner.Folders;
import org.countersign.runner.init.Init;
import org.countersign.sidecar.Link.Word;

/**
 * Goes through a sidecar's start on loopback, with no pod and no command. The image's build has the
 * JVM note the classes that this loads, so that a real start finds them ready.
 */
final class Rehearsal {
  private Rehearsal() {}

  static void run() throws IOException, InterruptedException, ExecutionException {
    Path folder = Files.createTempDirectory("rehearsal");
    try (ServerSocketChannel server = Sidecar.listen(0)) {
      InetSocketAddress address = (InetSocketAddress) server.getLocalAddress();
      GatewayLine gateway = new GatewayLine(address, "0".repeat(Greeting.TOKEN_LENGTH));
      FutureTask<Init> init =
          new FutureTask<>(() -> {
            throw new IOException("There is no init.");
          });
      init.run();
      PodRun run =
          new PodRun(
              new PodRun.Places(folder, folder.resolve("input"), folder.resolve("output")),
              gateway,
              init);
      FutureTask<Boolean> sidecar =
          new FutureTask<>(() -> {
            Sidecar.serve(run, gateway);
            return true;
          });
      Thread.ofVirtual().start(sidecar);
      SocketChannel channel = server.accept();
      var _ = Greeting.receive(channel);
      Path files = Files.createDirectories(folder.resolve("files/inner"));
      Path file = Files.writeString(files.resolve("file"), "text");
      Files.createDirectory(folder.resolve("0"));
      try (Link link = new Link(channel)) {
        link.send(
            Word.PREPARE,
            new Preparation(address, Duration.ZERO, List.of(Preparation.Folder.RETURNED))::writeTo);
        link.sendFiles(out -> {
          new TreeWriter(out).write(folder.resolve("files"));
          new TreeWriter(out).content(file);
        });
        link.send(Word.READY);
        sidecar.get();
      } catch (ExecutionException ignored) {
        // It gets as far as the init.
      }
    } finally {
      Folders.delete(folder);
    }
  }
}
