package org.countersign.core.imports;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Sha256;
import org.countersign.core.brief.Brief;
import org.countersign.core.memory.PageText;
import org.countersign.core.peer.Introduction;
import org.countersign.core.schedule.Timing;
import org.jspecify.annotations.Nullable;

/** Something that an import adds to a team, beside its changes to the team file. */
public sealed interface Piece {
  /** What the report calls it. */
  String word();

  /** What makes two the same, so that none is imported twice. */
  String identity();

  default String digest() {
    return Sha256.hex(word() + "\0" + identity());
  }

  /** A text on the ledger, which has no effect. A signed row says how its check went. */
  record History(String text, @Nullable String signature) implements Piece {
    @Override
    public String word() {
      return "history";
    }

    @Override
    public String identity() {
      return signature + "\n" + text;
    }
  }

  /** A brief that waits for a person to confirm it. */
  record Draft(Brief brief) implements Piece {
    @Override
    public String word() {
      return "draft";
    }

    @Override
    public String identity() {
      return brief.text();
    }
  }

  record Page(PageText content) implements Piece {
    @Override
    public String word() {
      return "page";
    }

    @Override
    public String identity() {
      return content.whole();
    }
  }

  /** A reminder or a recurring brief, which has no time until a person confirms it. */
  record Reminder(Timing timing, String text, boolean isBrief) implements Piece {
    @Override
    public String word() {
      return isBrief ? "schedule" : "reminder";
    }

    @Override
    public String identity() {
      return timing.text() + "\n" + text;
    }
  }

  /**
   * A request to pair.
   *
   * @param ownName for a team that has no name among peers yet
   * @param lastSent the peer refuses an envelope whose number is not above this
   */
  record Peering(String ownName, Introduction peer, long lastSent) implements Piece {
    @Override
    public String word() {
      return "pairing";
    }

    @Override
    public String identity() {
      return peer.fingerprint();
    }
  }

  /** A request to give the person of this name these roles. */
  record Roles(TeamExport.Member member) implements Piece {
    @Override
    public String word() {
      return "roles";
    }

    @Override
    public String identity() {
      return member.roles() + "\n" + member.name();
    }
  }

  /** A goal, which waits for its first yes. */
  record Goal(TeamExport.Goal goal) implements Piece {
    @Override
    public String word() {
      return "goal";
    }

    @Override
    public String identity() {
      return goal.repository() + "\n" + goal.text();
    }
  }

  /** The history of a repository that the server keeps, oldest first. */
  record Versions(String repository, List<CommitId> commits) implements Piece {
    @Override
    public String word() {
      return "files";
    }

    @Override
    public String identity() {
      return repository + "\n" + commits.getLast();
    }
  }

  /** A ledger of another installation, which has been verified and permits nothing. */
  record Ledger(EarlierLedger ledger) implements Piece {
    @Override
    public String word() {
      return "ledger";
    }

    @Override
    public String identity() {
      return ledger.key() + "\n" + ledger.root();
    }
  }

  /** A halt of the whole team. */
  record Stop(String identity, String reason) implements Piece {
    @Override
    public String word() {
      return "halt";
    }
  }
}
