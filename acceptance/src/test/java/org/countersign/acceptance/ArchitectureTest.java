package org.countersign.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.Main;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "server/core",
                      "server/gateway",
                      "server/local-runner",
                      "server/sidecar",
                      "k8s-runner",
                      "server/cli",
                      "server/app",
                      "web-ui")
                  .map(module -> Installation.CHECKOUT.resolve(module).resolve("target/classes"))
                  .toList());

  @Test
  void dependenciesPointInward() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("org.countersign.core..")
        .layer("gateway")
        .definedBy("org.countersign.gateway..")
        .layer("runner")
        .definedBy("org.countersign.runner..")
        .layer("sidecar")
        .definedBy("org.countersign.sidecar..")
        .layer("kubernetes")
        .definedBy("org.countersign.kubernetes..")
        .layer("cli")
        .definedBy("org.countersign.cli..")
        .layer("app")
        .definedBy("org.countersign.app..")
        .layer("console")
        .definedBy("org.countersign.console..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("gateway")
        .mayOnlyAccessLayers("core")
        .whereLayer("runner")
        .mayOnlyAccessLayers("core")
        .whereLayer("sidecar")
        .mayOnlyAccessLayers("core", "runner")
        .whereLayer("kubernetes")
        .mayOnlyAccessLayers("core", "runner", "sidecar")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "runner")
        .whereLayer("app")
        .mayOnlyAccessLayers("core", "gateway", "runner", "sidecar", "kubernetes")
        .whereLayer("console")
        .mayOnlyAccessLayers("core", "app")
        .check(CLASSES);
  }

  @Test
  void coreHasNoContainerAndNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("org.countersign.core..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "jakarta\\..*|java\\.sql\\..*|java\\.net\\.http\\..*|java\\.nio\\.file\\.Files"
                // These three open nothing: like streams, they only pass on bytes.
                + "|java\\.nio\\.channels\\.(?!(Channels|(Readable|Writable)ByteChannel)$).*"
                + "|java\\.io\\.File.*|java\\.net\\.\\w*Socket|java\\.lang\\.Process.*")
        .check(CLASSES);
  }

  @Test
  void viewsAndRoutesCallServices() {
    noClasses()
        .that()
        .resideInAPackage("org.countersign.console..")
        .or()
        .haveSimpleNameEndingWith("Resource")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta.persistence..", "org.hibernate..", "java.sql..", "org.countersign.app.store..")
        .check(CLASSES);
  }

  @Test
  void everyCommandCanBeCalled() {
    Set<Class<?>> commands =
        CLASSES.stream()
            .filter(type -> type.isAnnotatedWith(Command.class))
            .map(JavaClass::reflect)
            .collect(Collectors.toCollection(HashSet::new));
    List.copyOf(commands)
        .forEach(
            type -> commands.removeAll(List.of(type.getAnnotation(Command.class).subcommands())));
    commands.remove(Main.class);
    ByteArrayOutputStream help = new ByteArrayOutputStream();
    Main.run(List.of("--help"), Map.of(), Path.of(""), InputStream.nullInputStream(), help, help);

    assertThat(commands)
        .hasSizeGreaterThan(30)
        .allSatisfy(type ->
            assertThat(help.toString(UTF_8))
                .contains("\n  " + type.getAnnotation(Command.class).name() + " "));
  }

  @Test
  void packagesAreFeatures() {
    noClasses()
        .should()
        .resideInAnyPackage(
            "..dto..",
            "..impl..",
            "..util..",
            "..utils..",
            "..common..",
            "..service..",
            "..model..")
        .check(CLASSES);
  }
}
