package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * A repository in which each team has one ref, with one commit for each envelope that it has sent.
 * The format is WOUF's, down to the commit ids.
 */
public final class Mailbox implements AutoCloseable {
  static final String NAME = "mailbox";
  static final long MOST_BYTES = 1L << 30;
  private static final String FILE = "envelope.json";
  private static final int LARGEST_COMMIT = 1 << 16;

  /** Why a ref cannot be followed. */
  public enum Break implements Named {
    /** It is gone, or no longer holds what it held. */
    REWOUND,
    NOT_LINEAR,
    /** It is no commit, or its history cannot be read. */
    INVALID,
    /** It holds more than a fetch takes. */
    TOO_LARGE
  }

  /**
   * What a ref has gained.
   *
   * @param tip none if there is no such ref
   * @param commits oldest first, and none if it is broken
   */
  public record News(@Nullable CommitId tip, List<CommitId> commits, @Nullable Break broken) {}

  /** What one commit holds. */
  public sealed interface Content {
    /** The file, with its line feed. */
    @SuppressWarnings("ArrayRecordComponent") // It is only handed on.
    record Line(byte[] bytes) implements Content {}

    record TooLarge() implements Content {}

    /** Its tree is not the one file. */
    record Other() implements Content {}
  }

  /** An envelope to append. The line has no line feed. */
  public record Letter(String id, Instant at, String line) {}

  private final Clone clone;
  private final String namespace;

  Mailbox(Clone clone, String namespace) {
    this.clone = clone;
    this.namespace = namespace;
  }

  /**
   * Fetches a team's ref, and walks back only as far as the known commit.
   *
   * @param accepted a commit up to which a person has accepted merges; first parents are followed
   */
  public News fetch(String owner, @Nullable CommitId known, @Nullable CommitId accepted) {
    CommitId tip;
    try {
      tip = clone.fetchIfPresent(owner).orElse(null);
    } catch (Refusal refusal) {
      if (refusal.code().equals("repository-incomplete")) {
        return new News(null, List.of(), Break.INVALID);
      }
      if (refusal.code().equals(BoundedFetch.TOO_LARGE)) {
        // So that what no ref holds any longer does not count next time.
        clone.discard();
        return new News(null, List.of(), Break.TOO_LARGE);
      }
      throw refusal;
    } catch (LargeObjectException e) {
      return new News(null, List.of(), Break.INVALID);
    }
    if (tip == null) {
      return new News(null, List.of(), known == null ? null : Break.REWOUND);
    }
    return clone.mending(
        List.of(tip),
        repository -> {
          try (ObjectReader reader = repository.newObjectReader()) {
            return walk(reader, tip, known, accepted);
          }
        });
  }

  private static News walk(
      ObjectReader reader, CommitId tip, @Nullable CommitId known, @Nullable CommitId accepted)
      throws IOException {
    List<CommitId> commits = new ArrayList<>();
    boolean mayMerge = false;
    CommitId at = tip;
    while (at != null && !at.equals(known)) {
      ObjectLoader object = reader.open(Trees.id(at));
      if (object.getType() != Constants.OBJ_COMMIT || object.getSize() > LARGEST_COMMIT) {
        return new News(tip, List.of(), Break.INVALID);
      }
      RevCommit commit = RevCommit.parse(object.getCachedBytes());
      mayMerge |= at.equals(accepted);
      if (commit.getParentCount() > 1 && !mayMerge) {
        return new News(tip, List.of(), Break.NOT_LINEAR);
      }
      if (commits.size() == BoundedFetch.MOST_OBJECTS) {
        return new News(tip, List.of(), Break.TOO_LARGE);
      }
      commits.add(at);
      at = commit.getParentCount() == 0 ? null : new CommitId(commit.getParent(0).name());
    }
    return Objects.equals(at, known)
        ? new News(tip, commits.reversed(), null)
        : new News(tip, List.of(), Break.REWOUND);
  }

  public Content read(CommitId commit, int mostBytes) {
    return clone.mending(
        List.of(commit),
        repository -> {
          try (ObjectReader reader = repository.newObjectReader()) {
            ObjectLoader tree = reader.open(parse(reader, commit).getTree());
            if (tree.getSize() != TreeFormatter.entrySize(FileMode.REGULAR_FILE, FILE.length())) {
              return new Content.Other();
            }
            byte[] entry = tree.getCachedBytes();
            ObjectId file = ObjectId.fromRaw(entry, entry.length - Constants.OBJECT_ID_LENGTH);
            if (!Arrays.equals(entry, treeOf(file).toByteArray())) {
              return new Content.Other();
            }
            return reader.getObjectSize(file, Constants.OBJ_BLOB) > mostBytes
                ? new Content.TooLarge()
                : new Content.Line(reader.open(file).getBytes(mostBytes));
          }
        });
  }

  /** The envelope ids that these commits' subjects name. */
  public Set<String> ids(List<CommitId> commits) {
    return clone.mending(
        commits,
        repository -> {
          Set<String> ids = new HashSet<>();
          try (ObjectReader reader = repository.newObjectReader()) {
            for (CommitId commit : commits) {
              String subject = parse(reader, commit).getShortMessage();
              ids.add(subject.substring(subject.indexOf(' ') + 1));
            }
          }
          return ids;
        });
  }

  /** Returns the new tip, or nothing if the ref is no longer at {@code tip}. */
  public Optional<CommitId> append(String owner, @Nullable CommitId tip, List<Letter> letters) {
    CommitId head =
        clone.mending(
            List.of(),
            repository -> {
              try (ObjectInserter inserter = Cache.objects(repository).newPackInserter()) {
                ObjectId last = tip == null ? null : Trees.id(tip);
                for (Letter letter : letters) {
                  last = commit(inserter, owner, last, letter);
                }
                inserter.flush();
                return new CommitId(Objects.requireNonNull(last).name());
              }
            });
    return switch (clone.push(head, owner, tip)) {
      case PushResult.Pushed _ -> Optional.of(head);
      case PushResult.Moved _ -> Optional.empty();
      case PushResult.Rejected(var reason) ->
          throw Refusal.refused(
              "mailbox-rejected",
              reason.replaceFirst(" If the branch is protected.*", ""),
              "Let the credential push to refs/%s/%s.".formatted(namespace, owner));
    };
  }

  private ObjectId commit(
      ObjectInserter inserter, String owner, @Nullable ObjectId parent, Letter letter)
      throws IOException {
    ObjectId file = inserter.insert(Constants.OBJ_BLOB, (letter.line() + "\n").getBytes(UTF_8));
    PersonIdent sender =
        new PersonIdent(owner, owner + "@" + namespace, letter.at(), ZoneOffset.UTC);
    CommitBuilder commit = new CommitBuilder();
    commit.setTreeId(inserter.insert(treeOf(file)));
    if (parent != null) {
      commit.setParentId(parent);
    }
    commit.setAuthor(sender);
    commit.setCommitter(sender);
    commit.setMessage(namespace + " " + letter.id() + "\n");
    return inserter.insert(commit);
  }

  private static TreeFormatter treeOf(ObjectId file) {
    TreeFormatter tree = new TreeFormatter();
    tree.append(FILE, FileMode.REGULAR_FILE, file);
    return tree;
  }

  private static RevCommit parse(ObjectReader reader, CommitId commit) throws IOException {
    return RevCommit.parse(reader.open(Trees.id(commit)).getCachedBytes());
  }

  @Override
  public void close() {
    clone.close();
  }
}
