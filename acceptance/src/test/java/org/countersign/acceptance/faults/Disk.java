package org.countersign.acceptance.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;

/** A file system of its own, which can be filled without harm to the machine. It needs root. */
record Disk(Path root) implements AutoCloseable {
  static Disk mount(Path root) throws IOException {
    Files.createDirectories(root);
    Disk disk = new Disk(root);
    disk.run("mount", "-t", "tmpfs", "-o", "size=4g,mode=755", "faults", root.toString()).exits(0);
    return disk;
  }

  /** Shrinks it to what it holds. A file that is written meanwhile makes that fail. */
  void fill() {
    Installation.await("a full disk", () -> resize(Long.toString(used())).exit() == 0);
  }

  void free() {
    resize("4g").exits(0);
  }

  private long used() {
    return root.toFile().getTotalSpace() - root.toFile().getFreeSpace();
  }

  private Ran resize(String size) {
    return run("mount", "-o", "remount,size=" + size, root.toString());
  }

  private Ran run(String... command) {
    return Ran.program(root.getParent(), Map.of(), List.of(command));
  }

  @Override
  public void close() {
    run("umount", "--lazy", root.toString()).exits(0);
  }
}
