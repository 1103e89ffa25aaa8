package org.countersign.app.memory;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.people.Scope;
import org.countersign.app.records.Reads;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.memory.Item;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.PageView.Change;
import org.countersign.core.records.Read.What;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A team's knowledge pages. */
@Service
public final class Pages {
  public static final String COLLIDED = "page-collided";
  static final String LABEL = "page";
  private static final Pattern ID = Pattern.compile("(?i)(?:K-?)?([0-9]{1,9})");

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final TextScans scans;

  @Inject
  Pages(Database database, Decisions decisions, Ledger ledger, TextScans scans) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.scans = scans;
  }

  /** With {@code all}, the retired ones too. */
  public PageView.Lines list(Caller caller, String teamName, boolean all) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.MEMORY, team, "");
          return new PageView.Lines(
              tx.list(
                  "select number, title, data_class, retired, changed_at, peer from knowledge_page where team_id = ? and (? or not retired) order by retired, lower(title), number",
                  row ->
                      new PageView.Line(
                          PageHistory.PREFIX + row.getInt(1),
                          row.getString(2),
                          DataClass.valueOf(row.getString(3)),
                          row.getBoolean(4),
                          row.getTimestamp(5).toInstant(),
                          row.getString(6)),
                  team.team(),
                  all));
        });
  }

  /** Without a version, the current one. */
  public PageView get(Caller caller, String teamName, String id, @Nullable Integer version) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          PageHistory page = find(tx, team, id);
          Reads.note(tx, caller, What.MEMORY, team, page.id());
          return view(tx, team, page, version == null ? page.current() : version);
        });
  }

  /** The caller's last edit that collided, or else the current version. */
  public PageView lastCollision(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          PageHistory page = find(tx, team, id);
          return view(
              tx,
              team,
              page,
              IntStream.rangeClosed(1, page.versions().size())
                  .filter(version ->
                      page.change(version) == Change.COLLIDED
                          && page.entry(version).actor().equals(caller.actor()))
                  .max()
                  .orElse(page.current()));
        });
  }

  public PageView create(Caller caller, String teamName, PageEdit edit) {
    database.run(caller.organisation(), tx -> requireWriter(tx, caller, teamName));
    PageText content = edit.over(null);
    TextScans.Scanned scanned = scans.scan(caller, teamName, LABEL, content.whole());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Submit(Subject.TEAM));
          scanned.admit(team, caller, edit.falseAlarm());
          return add(team, caller, Change.SAVED, content, Map.of());
        });
  }

  /**
   * An edit of an earlier version is joined with those made since. If they collide it is kept in
   * the history, and then refused.
   */
  public PageView save(Caller caller, String teamName, String id, PageEdit edit) {
    PageHistory seen =
        database.call(
            caller.organisation(), tx -> find(tx, requireWriter(tx, caller, teamName), id));
    requireOwn(seen.id(), seen.peer());
    if (edit.base() == null) {
      throw Refusal.badInput(
          "bad-page",
          "An edit must name the version that it began with.",
          "Give it as `base`, so that nobody else's edit is lost.");
    }
    int base = edit.base();
    PageText content = edit.over(seen.content(base));
    TextScans.Scanned scanned = scans.scan(caller, teamName, LABEL, content.whole());
    PageView saved =
        database.call(
            caller.organisation(),
            tx -> {
              LockedTeam team = decisions.lock(tx, caller, teamName);
              team.require(caller.actor(), new Act.Submit(Subject.TEAM));
              scanned.admit(team, caller, edit.falseAlarm());
              return save(team, caller, find(tx, team.id(), id), base, content);
            });
    if (saved.version() != saved.current()) {
      throw Refusal.refused(
          COLLIDED,
          "Somebody else has changed the same part of %s. Your edit is kept as version %d, and version %d still counts."
              .formatted(saved.id(), saved.version(), saved.current()),
          "`countersign page show %s --at %d --marked` shows both. Join them, and save on the base %d."
              .formatted(saved.id(), saved.version(), saved.current()));
    }
    return saved;
  }

  /**
   * It keeps its history, and saving it brings it back. No halt stops this, as it only takes away.
   */
  public PageView retire(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Hold(TeamRole.MEMBER));
          PageHistory page = find(tx, team.id(), id);
          return publish(
              team,
              page.isRetired()
                  ? page
                  : page.append(team, caller.actor(), Change.RETIRED, null, Map.of()));
        });
  }

  /** The peer's page that a new one of this title would replace. */
  public Optional<String> ofPeer(Tx tx, TeamId team, String peer, String title) {
    return tx.first(
            "select number from knowledge_page where team_id = ? and peer = ? and title = ? and not retired order by number desc",
            row -> PageHistory.PREFIX + row.getInt(1),
            team.team(),
            peer,
            title)
        // The row is only a copy. The signed entry says whose page it is.
        .filter(id -> peer.equals(find(tx, team, id).peer()));
  }

  /**
   * Keeps what a peer has sent, for a caller who has leave and has had it scanned.
   *
   * @param replaces what {@link #ofPeer} gave, or null for a new page
   */
  public PageView receive(
      LockedTeam team,
      Caller caller,
      String peer,
      String envelope,
      PageText content,
      @Nullable String replaces) {
    Map<String, String> data = Map.of("peer", peer, "envelope", envelope);
    return replaces == null
        ? add(team, caller, Change.RECEIVED, content, data)
        : publish(
            team,
            find(team.tx(), team.id(), replaces)
                .append(team, caller.actor(), Change.RECEIVED, content, data));
  }

  /** A peer's page holds that peer's words alone, and they go to no other peer as the team's. */
  public static void requireOwn(String id, @Nullable String peer) {
    if (peer != null) {
      throw Refusal.refused(
          "page-of-peer",
          "The page %s is from the peer %s, and only that peer changes it or sends it on."
              .formatted(id, peer),
          "Write a page of your own, or retire this one.");
    }
  }

  /** The chain of the page with this id, for an erasure. */
  public String chainOf(LockedTeam team, String id) {
    return PageHistory.chain(find(team.tx(), team.id(), id).id());
  }

  /** Once texts of this chain have been erased, takes their copies. Any chain may be given. */
  public void followErasure(LockedTeam team, String chain) {
    PageHistory.idOf(chain)
        .ifPresent(id -> {
          new Index(team.tx(), team.id()).erase(Item.Kind.PAGE, id);
          project(team, find(team.tx(), team.id(), id));
        });
  }

  /** In the caller's transaction. */
  public PageView add(LockedTeam team, Caller caller, PageText content) {
    team.require(caller.actor(), new Act.Submit(Subject.TEAM));
    var _ = scans.scan(team, LABEL, content.whole()).admit(team, caller, null);
    return add(team, caller, Change.SAVED, content, Map.of());
  }

  PageView add(
      LockedTeam team, Caller caller, Change change, PageText content, Map<String, ?> data) {
    int number =
        team.tx()
            .one(
                "select coalesce(max(number), 0) + 1 from knowledge_page where team_id = ?",
                row -> row.getInt(1),
                team.id().team());
    return publish(
        team,
        new PageHistory(PageHistory.PREFIX + number, List.of())
            .append(team, caller.actor(), change, content, data));
  }

  /** A lower class lets more providers have the text. */
  static void requireMayClassify(LockedTeam team, Caller caller, DataClass from, DataClass to) {
    if (from.isAbove(to)
        && !(caller.may(Scope.APPROVE)
            && team.decide(caller.actor(), new Act.Hold(TeamRole.APPROVER)).isEmpty())) {
      throw Refusal.refused(
          "class-needs-approver",
          "Only an approver may lower a page's data class.",
          "Leave the class as it is, or ask an approver.");
    }
  }

  private PageView save(
      LockedTeam team, Caller caller, PageHistory page, int base, PageText content) {
    int current = page.current();
    PageText now = page.content(current);
    boolean upToDate = base == current || (base > current && page.change(base) == Change.RETIRED);
    if (upToDate || now == null || content.equals(now)) {
      requireMayClassify(team, caller, page.dataClass(current), content.dataClass());
      return publish(
          team,
          content.equals(now) && !page.isRetired()
              ? page
              : page.append(team, caller.actor(), Change.SAVED, content, Map.of("base", base)));
    }
    PageText began = page.change(base) == Change.COLLIDED ? null : page.content(base);
    PageMerge merge = merge(page, began, content, page.versions().size() + 1);
    if (merge.clean()) {
      return publish(
          team,
          page.append(team, caller.actor(), Change.MERGED, merge.content(), Map.of("base", base)));
    }
    PageHistory kept =
        page.append(team, caller.actor(), Change.COLLIDED, content, Map.of("base", base));
    return view(team.tx(), team.id(), kept, kept.versions().size());
  }

  private static PageMerge merge(
      PageHistory page, @Nullable PageText began, PageText edit, int version) {
    PageText now = Objects.requireNonNull(page.content(page.current()));
    return PageMerge.of(
        began == null ? new PageText("", "", now.dataClass(), List.of()) : began,
        now,
        page.current(),
        edit,
        version);
  }

  private PageView publish(LockedTeam team, PageHistory page) {
    project(team, page);
    return view(team.tx(), team.id(), page, page.current());
  }

  private static void project(LockedTeam team, PageHistory page) {
    PageText content = page.content(page.current());
    Instant changed = page.entry(page.current()).time();
    boolean gone = page.isRetired() || content == null;
    team.tx()
        .update(
            """
            insert into knowledge_page (team_id, number, title, data_class, retired, changed_at, peer) values (?, ?, ?, ?, ?, ?, ?)
            on conflict (organisation_id, team_id, number) do update
            set (title, data_class, retired, changed_at) = (excluded.title, excluded.data_class, excluded.retired, excluded.changed_at)
            """,
            team.id().team(),
            Integer.parseInt(page.id().substring(PageHistory.PREFIX.length())),
            content == null ? "(erased)" : content.title(),
            page.dataClass(page.current()).name(),
            gone,
            changed,
            page.peer());
    Index index = new Index(team.tx(), team.id());
    if (content == null || gone) {
      index.remove(Item.Kind.PAGE, page.id());
    } else {
      index.put(
          new Item(
              Item.Kind.PAGE,
              page.id(),
              content.title(),
              content.text(),
              content.dataClass(),
              null,
              content.paths(),
              page.origin(),
              changed,
              page.peer()));
    }
  }

  private TeamId requireWriter(Tx tx, Caller caller, String teamName) {
    TeamId team = Access.team(tx, caller, teamName);
    decisions.require(decisions.standing(tx, team), caller.actor(), new Act.Submit(Subject.TEAM));
    return team;
  }

  private PageHistory find(Tx tx, TeamId team, String typed) {
    Matcher number = ID.matcher(typed.strip());
    String id = number.matches() ? PageHistory.PREFIX + Integer.parseInt(number.group(1)) : "";
    List<RecordedEntry> chain =
        id.isEmpty() ? List.of() : ledger.chain(tx, team, PageHistory.chain(id));
    if (chain.isEmpty()) {
      throw unknown(typed);
    }
    return PageHistory.of(id, chain);
  }

  static Refusal unknown(String typed) {
    return Refusal.notFound(
        "page-unknown",
        "The team has no page %s.".formatted(Printable.quoted(typed)),
        "See `countersign page list`.");
  }

  private static PageView view(Tx tx, TeamId team, PageHistory page, int version) {
    PageText content = page.content(version);
    String marked = null;
    if (page.change(version) == Change.COLLIDED
        && content != null
        && page.content(page.current()) != null) {
      int base = page.entry(version).data().path("base").asInt();
      marked =
          merge(
                  page,
                  page.change(base) == Change.COLLIDED ? null : page.content(base),
                  content,
                  version)
              .content()
              .text();
    }
    Map<String, String> names = new HashMap<>();
    List<PageView.Version> history = new ArrayList<>();
    for (int each = page.versions().size(); each > 0; each--) {
      RecordedEntry entry = page.entry(each);
      history.add(
          new PageView.Version(
              each,
              page.change(each),
              names.computeIfAbsent(entry.actor(), actor -> People.nameOf(tx, actor)),
              entry.time(),
              entry.index()));
    }
    return new PageView(
        Access.row(tx, team).name(),
        page.id(),
        version,
        content,
        page.current(),
        page.isRetired(),
        marked,
        history,
        page.peer());
  }
}
