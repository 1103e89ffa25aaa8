package org.countersign.core.dependency;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one {@code pom.xml} says by itself, before its properties are put in. */
final class Pom {
  private static final Set<String> NOT_FETCHED =
      Set.of("exclusions", "distributionManagement", "properties", "parent");

  /**
   * A dependency, plugin, extension or annotation processor.
   *
   * @param managed whether it only prescribes a version
   */
  record Artifact(String name, String version, boolean managed, String systemPath) {}

  final Manifest file;
  final Xml parent;
  final String group;
  final String artifact;
  final String version;
  final List<Artifact> artifacts = new ArrayList<>();
  final List<String> repositories = new ArrayList<>();
  final List<String> modules = new ArrayList<>();
  final Map<String, String> properties;

  /** The properties of each profile that has some. */
  final List<Map<String, String>> profiles;

  Pom(Manifest file) {
    Xml root = Xml.parse(file.text());
    if (!root.name().equals("project")) {
      throw new Malformed();
    }
    this.file = file;
    this.parent = root.child("parent").only("groupId", "artifactId", "version", "relativePath");
    this.group = root.has("groupId") ? root.text("groupId") : parent.text("groupId");
    this.artifact = root.text("artifactId");
    this.version = root.has("version") ? root.text("version") : parent.text("version");
    this.properties = propertiesOf(root);
    this.profiles =
        root.child("profiles").children().stream()
            .map(Pom::propertiesOf)
            .filter(each -> !each.isEmpty())
            .toList();
    root.children().forEach(child -> gather(child, false));
  }

  String parentName() {
    return parent.text("groupId") + ":" + parent.text("artifactId");
  }

  private static Map<String, String> propertiesOf(Xml owner) {
    Map<String, String> all = new LinkedHashMap<>();
    owner.child("properties").children().forEach(each -> all.put(each.name(), each.text()));
    return all;
  }

  private void gather(Xml element, boolean managed) {
    String kind = element.name();
    if (NOT_FETCHED.contains(kind)) {
      return;
    }
    if (kind.equals("repository") || kind.equals("pluginRepository")) {
      repositories.add(element.text("url"));
    } else if (kind.equals("module") || kind.equals("subproject")) {
      modules.add(element.text());
    } else if (element.has("artifactId") && (element.has("groupId") || kind.equals("plugin"))) {
      String owner = element.has("groupId") ? element.text("groupId") : "org.apache.maven.plugins";
      artifacts.add(
          new Artifact(
              owner + ":" + element.text("artifactId"),
              element.text("version"),
              managed,
              element.text("systemPath")));
    }
    boolean below =
        managed || kind.equals("dependencyManagement") || kind.equals("pluginManagement");
    element.children().forEach(child -> gather(child, below));
  }
}
