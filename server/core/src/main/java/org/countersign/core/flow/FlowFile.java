package org.countersign.core.flow;

import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.team.Value;
import org.countersign.core.team.Yaml;
import org.countersign.core.team.YamlReader;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;

/** Reads flows. Each refusal names the file and the line. */
public final class FlowFile {
  public static final int MAX_BYTES = 64 * 1024;

  private FlowFile() {}

  /**
   * A flow that a task has frozen. Its ways are not judged again, so that a rule which is added
   * later strands no task.
   */
  public static Flow parse(String yaml) {
    return new FlowReader(document(yaml, "the flow")).read(null);
  }

  /** A flow that somebody has typed. Refuses with all that {@link FlowRules} finds. */
  public static Flow check(String text, String fileName) {
    return valid(new FlowReader(document(text, fileName)).read(null));
  }

  /** The same for one that stands inside another file, under its name. */
  public static Flow check(Value flow, String name) {
    return valid(new FlowReader(flow).read(name));
  }

  private static Flow valid(Flow flow) {
    List<Refusal> problems = FlowRules.problems(flow);
    if (problems.isEmpty()) {
      return flow;
    }
    throw Refusal.badInput(
        problems.getFirst().code(),
        problems.stream().map(Refusal::reason).collect(Collectors.joining("\n")),
        problems.stream().map(Refusal::remedy).distinct().collect(Collectors.joining(" ")));
  }

  private static Value document(String text, String fileName) {
    String normalised = TextFile.normalise(text);
    Place file = new Place(fileName, 0);
    if (TextFile.exceeds(normalised, MAX_BYTES)) {
      throw file.refusal("file-too-large", "the flow is larger than 64 KiB.", "Shorten it.");
    }
    Yaml root =
        YamlReader.read(normalised, fileName)
            .orElseThrow(() ->
                file.refusal(
                    "missing-key", "the file is empty.", "Give the flow a name and its steps."));
    return new Value("a flow", root.place(), root);
  }
}
