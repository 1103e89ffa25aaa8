package org.countersign.core.danger;

import java.util.List;
import java.util.Objects;
import org.countersign.core.Named;
import org.countersign.core.Sha256;

/** One change that needs a person, and why. */
public record Danger(Touch touch, List<Cause> causes) {
  /** More changes than this have one mark between them, because a ledger entry is small. */
  public static final int MOST_MARKS = 200;

  /** Why a change needs a person. */
  public enum Cause implements Named {
    DELETION,
    RENAME,
    DEPENDENCIES,
    PROTECTED
  }

  /** What a yes to these is given to. */
  public static List<String> marks(List<Danger> dangers) {
    List<String> each = dangers.stream().map(Danger::mark).distinct().sorted().toList();
    return each.size() <= MOST_MARKS ? each : List.of(Sha256.hex(String.join("\n", each)));
  }

  /** Those of one commit's dangers that these of its marks stand for. */
  public static List<Danger> marked(List<Danger> dangers, List<String> marks) {
    return marks.containsAll(marks(dangers))
        ? dangers
        : dangers.stream().filter(danger -> marks.contains(danger.mark())).toList();
  }

  /** As a line of text. */
  public String line() {
    return "%s %s%s%s (%s)"
        .formatted(
            touch.way().word(),
            touch.names(),
            touch.modes().map(modes -> ", mode " + modes).orElse(""),
            touch.throughLink() ? ", through a link" : "",
            String.join(", ", causes.stream().map(Cause::word).toList()));
  }

  /** The content counts where it is the danger. A file that is only renamed may still be edited. */
  private String mark() {
    boolean content = causes.contains(Cause.DEPENDENCIES) || causes.contains(Cause.PROTECTED);
    return Sha256.hex(
        String.join(
            "\0",
            touch.way().word(),
            touch.path(),
            Objects.toString(touch.from(), ""),
            String.valueOf(touch.throughLink()),
            content && touch.content() != null ? touch.newMode() + " " + touch.content() : ""));
  }
}
