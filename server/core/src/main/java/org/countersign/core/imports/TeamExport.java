package org.countersign.core.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.PeerKey;
import org.jspecify.annotations.Nullable;

/**
 * The start of a team's export, which another installation imports. It holds no key and no secret's
 * value. What has no bound follows it in the same JSON object: see {@link ExportWriter}.
 *
 * @param organisationPack what the team's organisation adds to the pack, as YAML
 * @param drafts the briefs of the open ones
 * @param goals the open ones
 * @param leftBehind what the file does not hold, and why
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TeamExport(
    String format,
    String teamFile,
    @Nullable String organisationPack,
    List<String> drafts,
    List<Timed> schedules,
    List<Note> halts,
    List<Member> roster,
    List<Paired> peers,
    List<Goal> goals,
    List<Note> leftBehind) {
  public static final String FORMAT = "countersign-team/1";
  public static final long MOST_BYTES = 4L << 30;

  public TeamExport {
    Objects.requireNonNull(teamFile);
    drafts = List.copyOf(drafts);
    schedules = List.copyOf(schedules);
    halts = List.copyOf(halts);
    // The first exports had none of these.
    roster = roster == null ? List.of() : List.copyOf(roster);
    peers = peers == null ? List.of() : List.copyOf(peers);
    goals = goals == null ? List.of() : List.copyOf(goals);
    leftBehind = leftBehind == null ? List.of() : List.copyOf(leftBehind);
  }

  public static void requireFits(long bytes) {
    if (bytes > MOST_BYTES) {
      throw Refusal.tooLarge(
          "import-too-large",
          "The server takes an export of at most 4 GiB.",
          "Export the team without data, or restore a backup of the whole installation.");
    }
  }

  /** A reminder, or a recurring brief. */
  public record Timed(String when, String zone, String text, boolean brief) {
    public Timed {
      Stream.of(when, zone, text).forEach(Objects::requireNonNull);
    }
  }

  /**
   * A text under its id.
   *
   * @param kept whether it is history that an earlier import has kept, and so stays as it is
   * @param signature how that import's check of a signed row went
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Note(
      String id,
      String text,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean kept,
      @Nullable String signature) {
    public Note {
      Stream.of(id, text).forEach(Objects::requireNonNull);
    }

    public static Note of(String id, String... parts) {
      return new Note(
          id,
          Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining("\n\n")),
          false,
          null);
    }
  }

  /** A person on the roster. */
  public record Member(String name, List<TeamRole> roles) {
    public Member {
      Objects.requireNonNull(name);
      roles = List.copyOf(roles);
    }
  }

  /**
   * A peer, with its public keys.
   *
   * @param knownAs the team's own name among peers
   * @param lastSent the number of the last envelope to it
   */
  public record Paired(
      String name, Dialect dialect, List<PeerKey> keys, String knownAs, long lastSent) {
    public Paired {
      Stream.of(name, dialect, knownAs).forEach(Objects::requireNonNull);
      keys = List.copyOf(keys);
    }
  }

  /** A goal, as it was proposed. */
  public record Goal(String id, String text, String repository, boolean split) {
    public Goal {
      Stream.of(id, text, repository).forEach(Objects::requireNonNull);
    }
  }
}
