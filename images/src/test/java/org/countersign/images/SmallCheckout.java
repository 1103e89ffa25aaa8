package org.countersign.images;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A checkout and a base of a few bytes, from which Jib builds a bot's image in a moment. */
final class SmallCheckout {
  final Path root;
  final Path base;
  final Path source;

  record Ran(int exit, String out, String err) {}

  SmallCheckout(Path root) throws IOException {
    this.root = root;
    assumeTrue(
        Files.isExecutable(Path.of("/usr/bin/gcc"))
            || "1".equals(System.getenv("COUNTERSIGN_TEST_ALL")),
        "gcc is missing.");
    source = write("server/local-runner/src/main/c/init.c", "int main(void) { return 0; }\n");
    write("theirs", "a team's own tool");
    Programs.run(root, List.of("tar", "-czf", "layer.tar.gz", "theirs"));
    base = root.resolve("base.tar");
    Archives.ofLayers(base, List.of(root.resolve("layer.tar.gz")));
  }

  static Ran run(Path root, List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Main.run(
            arguments,
            new Checkout(root, "1.2.3"),
            root.resolve("cache"),
            new PrintWriter(out, true),
            new PrintWriter(err, true));
    return new Ran(exit, out.toString(), err.toString());
  }

  Ran bot(String... more) {
    List<String> arguments =
        new ArrayList<>(List.of("images", "bot", "--without=claude", "--without=codex"));
    arguments.addAll(List.of(more));
    if (!arguments.contains("--base")) {
      arguments.add("--base=" + base);
    }
    return run(root, arguments);
  }

  Path archive() {
    return root.resolve("target/images/bot.tar");
  }

  Path write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.writeString(root.resolve(path), text);
  }

  /** By the machine's tar, into a new folder. */
  Path unpacked(Path archive) throws IOException {
    Path folder = Files.createTempDirectory(root, "unpacked");
    Programs.run(folder, List.of("tar", "-xf", archive));
    return folder;
  }
}
