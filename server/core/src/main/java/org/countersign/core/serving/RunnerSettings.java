package org.countersign.core.serving;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.countersign.core.Home;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.sandbox.ImageName;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * What the operator wrote in {@code runner.conf}.
 *
 * @param image the bot image, on the runners that use images
 * @param teamImages the repositories from which teams may name images of their own
 * @param engine the program of the container runner
 * @param cpus the most processors for one run, on the runners that use images
 * @param parallelRuns the most runs at once, over all servers
 * @param parallelRunsPerTeam the most that one team gets of those
 * @param cluster set for the Kubernetes runner, and for no other
 */
public record RunnerSettings(
    Kind runner,
    String image,
    List<String> teamImages,
    String engine,
    BigDecimal cpus,
    int parallelRuns,
    int parallelRunsPerTeam,
    @Nullable ClusterSettings cluster) {
  public static final RunnerSettings DEFAULT = parse("", "");

  /** What holds the sandboxes. */
  public enum Kind implements Named {
    LOCAL,
    CONTAINER,
    KUBERNETES
  }

  /**
   * Reads the home's settings, if it has any.
   *
   * @throws Refusal with the code {@code bad-runner-setting}
   */
  public static RunnerSettings of(Home home, CompanyNetwork.Disk disk) {
    Path file = home.runnerSettings();
    try {
      return parse(TextFile.decode(disk.read(file), file.toString()), file.toString());
    } catch (NoSuchFileException e) {
      return DEFAULT;
    } catch (IOException e) {
      throw new Place(file.toString(), 0)
          .refusal(
              RunnerFile.CODE,
              "it cannot be read.",
              "Make it a file that the server's user may read.");
    }
  }

  public static RunnerSettings parse(String text, String fileName) {
    return RunnerFile.read(text, fileName);
  }

  /** The image for a run. A team's own must come from where the operator allows. */
  public String imageFor(Placement placement) {
    String own = placement.image();
    if (own == null || own.equals(image)) {
      return image;
    }
    if (!ImageName.isValid(own)
        || teamImages.stream().noneMatch(from -> ImageName.isWithin(own, from))) {
      throw Refusal.refused(
          "image-not-permitted",
          "The image %s is not from a repository that the operator permits."
              .formatted(Printable.quoted(own)),
          "Name another, or have the operator add its repository as team_images in runner.conf.");
    }
    return own;
  }
}
