package org.countersign.images;

import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.team.Harness;

/** Says what each image holds. What changes most often comes last. */
record Recipes(Checkout checkout, Parts parts) {
  static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private static final String RUNTIME = "/countersign/java";
  private static final String JAVA = RUNTIME + "/bin/java";
  private static final String LIBRARIES = "/countersign/lib";
  private static final String INIT = "/countersign/init";
  private static final String CLASS_CACHE = "/countersign/sidecar.aot";
  private static final String SIDECAR = "org.countersign.sidecar.Sidecar";
  private static final List<String> FAST_START =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-Xmx64m",
          "-XX:-UsePerfData",
          "-Dsun.jnu.encoding=UTF-8",
          // Machine code in the cache would be for the processor that built the image.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-AOTAdapterCaching",
          "--enable-native-access=ALL-UNNAMED");

  /** Java takes the encoding of arguments and file names from the locale. */
  private static final Map<String, String> ENVIRONMENT =
      Map.of("PATH", RUNTIME + "/bin:" + SYSTEM_PATH, "LC_ALL", "C.UTF-8");

  Recipe of(Image image, Set<Harness> harnesses) throws IOException {
    return switch (image) {
      case SERVER -> server();
      case GATEWAY -> gateway();
      case SIDECAR -> sidecar();
      case BOT -> bot(harnesses);
    };
  }

  private Recipe server() throws IOException {
    List<FileEntriesLayer> layers = new ArrayList<>();
    // The command line finds these as it does in a checkout.
    for (String path :
        List.of(
            "web-ui/target/payara-micro.jar",
            "server/cli/target/countersign.jar",
            "web-ui/target/countersign.war")) {
      Path file = checkout.file(path);
      layers.add(
          new Layer(file.getFileName().toString()).file(file, "/countersign/" + path).build());
    }
    layers.addFirst(runtime(parts.serverRuntime()));
    layers.add(
        new Layer("launcher")
            .program(checkout.file("images/src/main/sh/countersign"), "/usr/local/bin/countersign")
            .build());
    return new Recipe(layers, withHome(), List.of("countersign"), List.of("serve"));
  }

  private Recipe gateway() throws IOException {
    List<Path> jars = new ArrayList<>(checkout.classPath("server/app"));
    jars.add(checkout.jar("server/app"));
    jars.addAll(checkout.files("images/target/provided"));
    Map<Boolean, List<Path>> own =
        jars.stream()
            .collect(
                Collectors.partitioningBy(
                    jar -> jar.getFileName().toString().startsWith("countersign-")));
    return new Recipe(
        List.of(
            runtime(parts.serverRuntime()),
            new Layer("libraries").files(own.getOrDefault(false, List.of()), LIBRARIES).build(),
            new Layer("classes").files(own.getOrDefault(true, List.of()), LIBRARIES).build()),
        withHome(),
        List.of(
            JAVA,
            "-XX:+UseSerialGC",
            "-XX:MaxRAMPercentage=60",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            LIBRARIES + "/*",
            "org.countersign.app.gateway.GatewayMain"),
        List.of());
  }

  private Recipe sidecar() throws IOException {
    List<Path> jars =
        Stream.of("server/sidecar", "server/local-runner", "server/core")
            .map(checkout::jar)
            .toList();
    Path runtime = parts.runtimeFor(jars);
    Layer classes =
        new Layer("classes")
            .files(jars, LIBRARIES)
            .file(parts.rehearsed(runtime, FAST_START, jars, SIDECAR), CLASS_CACHE)
            .program(checkout.file("server/sidecar/src/main/sh/prepare"), "/countersign/prepare");
    List<String> entryPoint = new ArrayList<>(List.of(JAVA, "-XX:AOTCache=" + CLASS_CACHE));
    entryPoint.addAll(FAST_START);
    entryPoint.addAll(
        List.of(
            "-cp",
            jars.stream()
                .map(jar -> LIBRARIES + "/" + jar.getFileName())
                .collect(Collectors.joining(":")),
            SIDECAR));
    return new Recipe(
        List.of(runtime(runtime), init(), classes.build()), ENVIRONMENT, entryPoint, List.of());
  }

  private Recipe bot(Set<Harness> harnesses) throws IOException {
    List<FileEntriesLayer> layers = new ArrayList<>();
    for (Harness harness : harnesses) {
      layers.add(
          new Layer(harness.word()).tree(parts.harness(harness), "/countersign/harness").build());
    }
    layers.add(init());
    return new Recipe(layers, Map.of(), List.of(), List.of());
  }

  private FileEntriesLayer init() throws IOException {
    return new Layer("init").program(parts.init(), INIT).build();
  }

  private static Map<String, String> withHome() {
    Map<String, String> environment = new TreeMap<>(ENVIRONMENT);
    environment.put(Home.VARIABLE, "/home/countersign");
    return environment;
  }

  private static FileEntriesLayer runtime(Path runtime) throws IOException {
    return new Layer("java").tree(runtime, RUNTIME).build();
  }
}
