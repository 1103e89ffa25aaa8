package org.countersign.core.render;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.countersign.core.Refusal;

/**
 * Brings the regions of one file up to date.
 *
 * @param last the digests of the regions as they were last written
 */
record RegionMerge(String path, Map<String, String> last, Shrink policy, Consumer<Finding> found) {
  /** The known names are all that we have written, or will write, into this file. */
  Fences merge(Fences present, List<Region> wanted, Set<String> known) {
    requireOurs(present, wanted, known);
    Fences merged = present;
    for (String name : last.keySet()) {
      if (wanted.stream().noneMatch(region -> region.name().equals(name))) {
        drop(present, name);
        merged = merged.without(name);
      }
    }
    for (Region region : wanted) {
      if (replaces(present, region)) {
        merged = merged.with(region);
      }
    }
    return merged;
  }

  Fences dropAll(Fences present) {
    present.names().forEach(name -> drop(present, name));
    return present.withoutAll();
  }

  private void requireOurs(Fences present, List<Region> wanted, Set<String> known) {
    Optional<String> strange =
        present.names().stream().filter(name -> !known.contains(name)).findFirst();
    for (Region region : wanted) {
      if (region.security() && strange.isPresent() && present.body(region.name()).isEmpty()) {
        throw Refusal.refused(
            "region-renamed",
            "%s lacks the security region %s, and has an unknown region %s."
                .formatted(path, region.name(), strange.get()),
            "Give it its name back, or take it out. Nothing was changed.");
      }
    }
    boolean taken = present.names().isEmpty() && !present.text().isBlank();
    if (taken && !wanted.isEmpty() && !RenderedFile.SHARED.contains(path)) {
      throw Refusal.refused(
          "file-not-ours",
          "%s has the name of a bot's file, and none of its regions.".formatted(path),
          "Rename or delete it. Nothing was changed.");
    }
  }

  private boolean replaces(Fences present, Region region) {
    String name = region.name();
    String body = present.body(name).orElse(null);
    if (body == null) {
      if (last.containsKey(name)) {
        report(Finding.Kind.EDITED, name, "it was taken out");
      }
      return true;
    }
    if (body.equals(region.text())) {
      return false;
    }
    if (isEdited(name, body)) {
      report(Finding.Kind.EDITED, name, "it was changed by hand");
    }
    Optional<String> loss = region.security() ? Optional.empty() : Shrink.loss(body, region.text());
    if (loss.isPresent() && policy == Shrink.PRESERVE) {
      report(Finding.Kind.PRESERVED, name, loss.get());
      return false;
    }
    loss.ifPresent(how -> shrink(name, how));
    return true;
  }

  /** It is never preserved: a bot that the team no longer has must not stay behind in part. */
  private void drop(Fences present, String name) {
    if (present.body(name).filter(body -> isEdited(name, body)).isPresent()) {
      shrink(name, "it was changed by hand, and is no longer written");
    }
  }

  private void shrink(String name, String how) {
    if (policy == Shrink.HALT) {
      throw Refusal.refused(
          "region-shrinks",
          "The region %s of %s would shrink: %s.".formatted(name, path, how),
          "Move what is to stay out of the region, and give --shrink warn. Nothing was changed.");
    }
    if (policy != Shrink.ALLOW) {
      report(Finding.Kind.SHRUNK, name, how);
    }
  }

  private boolean isEdited(String name, String body) {
    return last.containsKey(name) && !Baseline.digest(body).equals(last.get(name));
  }

  private void report(Finding.Kind kind, String name, String detail) {
    found.accept(new Finding(kind, path, name, detail));
  }
}
