package org.countersign.core.render;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.TextFile;

/** Works out all that rendering or removing does to a tree, before a byte is written. */
public final class Planner {
  private final Tree tree;
  private final Map<String, Baseline.Written> last;
  private final SortedSet<String> empty;
  private final SortedMap<String, Baseline.Written> written = new TreeMap<>();
  private final List<Finding> findings = new ArrayList<>();

  /** By resolved path, since CLAUDE.md is often a link to AGENTS.md. */
  private final SortedMap<String, SavedText> texts = new TreeMap<>();

  private Planner(Tree tree) {
    Optional<Baseline> baseline = Baseline.in(tree);
    this.tree = tree;
    this.last = new TreeMap<>(baseline.map(Baseline::files).orElseGet(TreeMap::new));
    this.empty = baseline.map(Baseline::empty).orElseGet(TreeSet::new);
  }

  /** Changes nothing outside our regions and settings. */
  public static Plan merge(Tree tree, Rendering rendering, Shrink policy) {
    return new Planner(tree).render(rendering, policy);
  }

  /** Also drops all that people have in the rendering's files. */
  public static Plan overwrite(Tree tree, Rendering rendering) {
    Planner planner = new Planner(tree);
    for (RenderedFile file : rendering.files()) {
      planner.texts.put(tree.resolve(file.path()), SavedText.NONE);
      planner.last.remove(file.path());
    }
    return planner.render(rendering, Shrink.ALLOW);
  }

  public static Plan remove(Tree tree) {
    Planner planner = new Planner(tree);
    Stream.concat(RenderedFile.SHARED.stream(), planner.botFiles()).forEach(planner::strip);
    planner.texts.put(tree.resolve(Baseline.PATH), SavedText.NONE);
    return planner.plan();
  }

  private Plan render(Rendering rendering, Shrink policy) {
    List<RenderedFile> files = new ArrayList<>(rendering.files());
    files.forEach(file -> noteEmpty(file.path()));
    noteEmpty(Baseline.PATH);
    Set<String> paths = files.stream().map(RenderedFile::path).collect(Collectors.toSet());
    last.keySet().stream()
        .filter(path -> !paths.contains(path))
        .forEach(path -> files.add(new RenderedFile(path, List.of(), List.of(), "")));
    Set<String> resolved =
        files.stream().map(file -> tree.resolve(file.path())).collect(Collectors.toSet());
    // Those that the baseline has lost, as it may in a merge of two branches.
    botFiles()
        .filter(path -> isReadable(path) && !resolved.contains(tree.resolve(path)))
        .forEach(this::strip);
    for (RenderedFile file : files) {
      if (file.path().equals(RenderedFile.CLAUDE_SETTINGS)) {
        settings(file.path(), file.settings());
      } else {
        regions(file, known(file.path(), files), policy);
      }
      noteUnread(file);
    }
    written.keySet().retainAll(paths);
    String baseline =
        new Baseline(Baseline.FORMAT, rendering.stamp(), rendering.scope(), written, empty).text();
    if (!TextFile.normalise(saved(Baseline.PATH).text()).equals(baseline)) {
      texts.put(tree.resolve(Baseline.PATH), SavedText.NONE.with(baseline));
    }
    return plan();
  }

  private void regions(RenderedFile file, Set<String> known, Shrink policy) {
    String path = file.path();
    SavedText saved = saved(path);
    Fences present = Fences.read(path, saved.text());
    List<Region> wanted =
        file.regions().stream()
            .map(saved::fit)
            .map(region ->
                path.equals(RenderedFile.CODEX_SETTINGS)
                    ? TomlSettings.fit(path, present, region, findings::add)
                    : region)
            .toList();
    RegionMerge merge = new RegionMerge(path, lastOf(path).regions(), policy, findings::add);
    save(path, merge.merge(present, wanted, known).text());
    SortedMap<String, String> digests = new TreeMap<>();
    wanted.forEach(region -> digests.put(region.name(), Baseline.digest(region.text())));
    written.put(path, new Baseline.Written(digests, List.of()));
  }

  private void settings(String path, List<JsonSetting> wanted) {
    JsonSettings json = new JsonSettings(path, saved(path).text(), lastOf(path).settings());
    json.merge(wanted);
    save(path, json.text());
    findings.addAll(json.findings());
    written.put(path, new Baseline.Written(new TreeMap<>(), json.added()));
  }

  private void strip(String path) {
    if (path.equals(RenderedFile.CLAUDE_SETTINGS)) {
      if (last.containsKey(path)) {
        settings(path, List.of());
      }
    } else if (last.containsKey(path) || isReadable(path)) {
      Fences present = Fences.read(path, saved(path).text());
      if (!present.names().isEmpty()) {
        RegionMerge merge =
            new RegionMerge(path, lastOf(path).regions(), Shrink.WARN, findings::add);
        save(path, merge.dropAll(present).text());
      }
    }
  }

  /** A file that we never wrote is no obstacle, even if it is a link that leads out. */
  private boolean isReadable(String path) {
    try {
      return !saved(path).text().isEmpty();
    } catch (Refusal _) {
      return false;
    }
  }

  private Stream<String> botFiles() {
    Stream<String> found =
        RenderedFile.FOLDERS.stream()
            .flatMap(folder ->
                tree.list(folder).orElse(List.of()).stream().map(name -> folder + "/" + name));
    return Stream.concat(last.keySet().stream(), found)
        .filter(path -> RenderedFile.isOurs(path) && !RenderedFile.SHARED.contains(path))
        .distinct();
  }

  private Set<String> known(String path, List<RenderedFile> files) {
    String resolved = tree.resolve(path);
    Set<String> names = new HashSet<>();
    for (RenderedFile file : files) {
      if (tree.resolve(file.path()).equals(resolved)) {
        file.regions().forEach(region -> names.add(region.name()));
        names.addAll(lastOf(file.path()).regions().keySet());
      }
    }
    return names;
  }

  private void noteEmpty(String path) {
    String resolved = tree.resolve(path);
    if (!last.containsKey(path)
        && tree.read(resolved).filter(bytes -> bytes.length == 0).isPresent()) {
      empty.add(resolved);
    }
    for (int slash = resolved.indexOf('/'); slash > 0; slash = resolved.indexOf('/', slash + 1)) {
      String folder = resolved.substring(0, slash);
      if (tree.list(folder).filter(List::isEmpty).isPresent()) {
        empty.add(folder);
      }
    }
  }

  private void noteUnread(RenderedFile file) {
    Charset charset = saved(file.path()).charset();
    if (!file.text().isEmpty() && "a".getBytes(charset).length > 1) {
      findings.add(
          new Finding(
              Finding.Kind.UNREAD,
              file.path(),
              "",
              "it stays in %s, but agent CLIs expect UTF-8".formatted(charset)));
    }
  }

  private Baseline.Written lastOf(String path) {
    return last.getOrDefault(path, Baseline.Written.NOTHING);
  }

  private SavedText saved(String path) {
    String resolved = tree.resolve(path);
    SavedText changed = texts.get(resolved);
    return changed != null
        ? changed
        : tree.read(resolved).map(bytes -> SavedText.read(path, bytes)).orElse(SavedText.NONE);
  }

  private void save(String path, String text) {
    SavedText saved = saved(path);
    if (!saved.text().equals(text)) {
      texts.put(tree.resolve(path), saved.with(text));
    }
  }

  private Plan plan() {
    List<Plan.Change> changes = new ArrayList<>();
    texts.forEach((path, text) -> {
      Optional<byte[]> after =
          Optional.of(text.bytes()).filter(bytes -> bytes.length > 0 || empty.contains(path));
      changes.add(new Plan.Change(path, tree.read(path), after));
    });
    changes.removeIf(Plan.Change::changesNothing);
    // A backup has a file under the path that its link leads to.
    findings.replaceAll(
        each -> new Finding(each.kind(), tree.resolve(each.path()), each.name(), each.detail()));
    return new Plan(changes, findings, empty);
  }
}
