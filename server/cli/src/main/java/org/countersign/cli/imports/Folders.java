package org.countersign.cli.imports;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.Tool;

/** Collects a tool's files from a folder, and follows no link out of it. */
final class Folders extends SimpleFileVisitor<Path> {
  private final Tool tool;
  private final Path root;
  private final Sources sources = new Sources();

  private Folders(Tool tool, Path root) {
    this.tool = tool;
    this.root = root;
  }

  static Sources read(Tool tool, Path folder) throws IOException {
    Path root = folder.toRealPath();
    for (String own : tool.ownFolders()) {
      if (Files.isDirectory(root.resolve(own))) {
        root = within(root, root.resolve(own), own);
      }
    }
    Folders walk = new Folders(tool, root);
    Files.walkFileTree(root, walk);
    return walk.sources;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    if (folder.equals(root) || tool.enters(name(folder))) {
      return FileVisitResult.CONTINUE;
    }
    sources.passOver(name(folder) + "/");
    return FileVisitResult.SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    String name = name(file);
    if (Files.isDirectory(file) && tool.enters(name)) {
      throw Sources.link(name);
    }
    if (!tool.reads(name)) {
      sources.passOver(name);
    } else if (Files.isRegularFile(file)) {
      try (InputStream in = Files.newInputStream(within(root, file, name))) {
        sources.add(name, in.readNBytes(Sources.MOST_BYTES + 1));
      }
    } else {
      throw Sources.link(name);
    }
    return FileVisitResult.CONTINUE;
  }

  private static Path within(Path root, Path path, String name) throws IOException {
    Path real = path.toRealPath();
    if (!real.startsWith(root)) {
      throw Sources.link(name);
    }
    return real;
  }

  private String name(Path path) {
    return root.relativize(path).toString();
  }
}
