package org.countersign.cli.evidence;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.witness.WitnessKey;
import picocli.CommandLine.Option;

/** {@code --witness}, for the commands that verify. */
public final class WitnessOption {
  private static final Pattern KEY = Pattern.compile("\\S+\\+[0-9a-fA-F]{8}\\+\\S+");

  @Option(
      names = "--witness",
      paramLabel = "KEY",
      description =
          "Demand a cosignature of this witness: what `peer witness key` prints, or a file of such lines. Can be repeated.")
  private List<String> given = new ArrayList<>();

  /** As typed. */
  public Stream<String> given() {
    return given.stream();
  }

  public List<WitnessKey> keys(UserFiles files) {
    return given()
        .flatMap(each ->
            KEY.matcher(each.strip()).matches()
                ? Stream.of(WitnessKey.parse(each))
                : read(files, each).stream())
        .distinct()
        .toList();
  }

  private static List<WitnessKey> read(UserFiles files, String file) {
    List<WitnessKey> keys = files.items(file, WitnessKey::parse);
    if (keys.isEmpty()) {
      throw Refusal.badInput(
          "bad-witness-key",
          UserFiles.label(file) + " holds no key.",
          "Use the one line that `countersign peer witness key` prints for the witness's team.");
    }
    return keys;
  }
}
