package org.countersign.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "server/core",
                      "server/gateway",
                      "server/local-runner",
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
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "runner")
        .whereLayer("app")
        .mayOnlyAccessLayers("core", "gateway", "runner")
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
            "jakarta\\..*|java\\.sql\\..*|java\\.net\\.http\\..*|java\\.nio\\.channels\\..*|java\\.nio\\.file\\.Files"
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
