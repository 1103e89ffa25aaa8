package org.countersign.images;

import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.app.harness.HarnessInstaller;
import org.countersign.core.team.Harness;

/** Makes what the images hold besides the project's jars, or finds it in the cache. */
final class Parts {
  private static final Path JDK = Path.of(System.getProperty("java.home"));
  private static final String DEBIAN = "images/src/main/sh/debian";

  /** Payara needs nearly all of the JDK, but none of its tools. */
  private static final String SERVER_MODULES =
      "java.se,jdk.attach,jdk.charsets,jdk.crypto.cryptoki,jdk.httpserver,jdk.jcmd,jdk.jfr,jdk.localedata,"
          + "jdk.management,jdk.management.agent,jdk.naming.dns,jdk.naming.rmi,jdk.net,jdk.security.auth,"
          + "jdk.security.jgss,jdk.unsupported,jdk.xml.dom,jdk.zipfs";

  private final Checkout checkout;
  private final Cache cache;
  private final Consumer<String> progress;

  Parts(Checkout checkout, Cache cache, Consumer<String> progress) {
    this.checkout = checkout;
    this.cache = cache;
    this.progress = progress;
  }

  /** The default base of an image, as an archive. */
  Path debian(Image image) throws IOException {
    Path script = checkout.file(DEBIAN);
    return cache
        .part(
            "debian",
            new Fingerprint().ofContents(List.of(script)),
            folder -> {
              progress.accept("Bootstrapping Debian, which takes about a minute.");
              Programs.run(folder, List.of(script, folder));
              Path system = folder.resolve("system.tar.gz");
              Path tools = folder.resolve("tools.tar.gz");
              Archives.ofLayers(folder.resolve("system.tar"), List.of(system));
              Archives.ofLayers(folder.resolve("tools.tar"), List.of(system, tools));
              Files.delete(system);
              Files.delete(tools);
            })
        .resolve(image == Image.BOT ? "tools.tar" : "system.tar");
  }

  boolean hasDebian() throws IOException {
    return cache.has("debian", new Fingerprint().ofContents(List.of(checkout.file(DEBIAN))));
  }

  Path init() throws IOException {
    List<Path> sources = checkout.files("server/local-runner/src/main/c");
    return cache
        .part(
            "init",
            new Fingerprint().ofContents(sources),
            folder -> {
              List<Object> command =
                  new ArrayList<>(
                      List.of(
                          "gcc", "-static", "-O2", "-Wall", "-Wextra", "-Werror", "-o", "init"));
              sources.stream()
                  .filter(source -> source.toString().endsWith(".c"))
                  .forEach(command::add);
              Programs.run(folder, command);
            })
        .resolve("init");
  }

  Path harness(Harness harness) {
    return new HarnessInstaller(cache.home()).install(harness);
  }

  /** The gateway shares it, so that a node holds it once. */
  Path serverRuntime() throws IOException {
    return runtime("server-runtime", SERVER_MODULES);
  }

  /** The smallest runtime that runs these jars. */
  Path runtimeFor(List<Path> jars) throws IOException {
    Path found =
        cache.part(
            "modules",
            ofJdk().ofContents(jars),
            folder -> {
              List<Object> command =
                  new ArrayList<>(
                      List.of(
                          JDK.resolve("bin/jdeps"),
                          "-J-XX:TieredStopAtLevel=1",
                          "--print-module-deps",
                          "--ignore-missing-deps"));
              command.addAll(jars);
              Files.writeString(folder.resolve("modules"), Programs.run(folder, command).strip());
            });
    return runtime("small-runtime", Files.readString(found.resolve("modules")));
  }

  /** The JVM's ahead-of-time cache of a rehearsal, for a JVM with these options and jars. */
  Path rehearsed(Path runtime, List<String> options, List<Path> jars, String mainClass)
      throws IOException {
    Fingerprint inputs = new Fingerprint().of(runtime).of(options).of(mainClass).ofContents(jars);
    return cache
        .part(
            "rehearsal",
            inputs,
            folder -> {
              // The JVM drops the cache unless each jar has the time that it will have in the
              // image.
              Path stage = cache.scratch();
              List<String> classPath = new ArrayList<>();
              for (Path jar : jars) {
                Path copy = Files.copy(jar, stage.resolve(jar.getFileName()));
                Files.setLastModifiedTime(
                    copy, FileTime.from(FileEntriesLayer.DEFAULT_MODIFICATION_TIME));
                classPath.add(copy.toString());
              }
              List<Object> command = new ArrayList<>(List.of(runtime.resolve("bin/java")));
              command.addAll(options);
              command.addAll(
                  List.of(
                      "-XX:AOTCacheOutput=classes.aot",
                      "-cp",
                      String.join(":", classPath),
                      mainClass,
                      "rehearse"));
              Programs.run(folder, command);
            })
        .resolve("classes.aot");
  }

  private Path runtime(String name, String modules) throws IOException {
    return cache
        .part(
            name,
            ofJdk().of(modules),
            folder -> {
              Programs.run(
                  folder,
                  List.of(
                      JDK.resolve("bin/jlink"),
                      "-J-XX:TieredStopAtLevel=1",
                      "--add-modules",
                      modules,
                      "--no-header-files",
                      "--no-man-pages",
                      "--output",
                      "java"));
              // jlink's own option also writes archives for heaps over 32 GiB.
              Programs.run(folder, List.of(folder.resolve("java/bin/java"), "-Xshare:dump"));
            })
        .resolve("java");
  }

  private static Fingerprint ofJdk() throws IOException {
    return new Fingerprint().ofFile(JDK.resolve("lib/modules"));
  }
}
