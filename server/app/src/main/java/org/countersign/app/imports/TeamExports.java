package org.countersign.app.imports;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.audit.Download;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Rosters;
import org.countersign.app.file.MovedFiles;
import org.countersign.app.lead.Drafts;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.memory.Pages;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Outbox;
import org.countersign.app.records.Reads;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.TeamForms;
import org.countersign.core.authority.Halt;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.imports.ExportWriter;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.imports.TeamExport.Note;
import org.countersign.core.lead.DraftView;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.records.Read.What;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.team.ExtensionFile;
import org.countersign.core.team.PackExtension;
import org.countersign.core.team.RepositorySpec;

/**
 * Puts a team into one file, as it is read. It holds only what the caller can read piece by piece.
 */
@Service
public final class TeamExports {
  private static final List<Note> NEVER =
      List.of(
          Note.of("secrets", "No secret's value is exported. Set each again."),
          Note.of(
              "keys",
              "No private key is exported. The team gets new ones, which its peers must add."),
          Note.of(
              "organisation",
              "Ceilings, permits, budgets, tokens and retention periods belong to the installation."));
  private static final List<Note> WITH_DATA =
      List.of(
          Note.of(
              "tasks", "Tasks and decisions arrive as history. Submit an unfinished task again."),
          Note.of(
              "instruments",
              "No waiver, clearance, grant, access or exemption holds elsewhere. Ask for it again."),
          Note.of("signers", "Each person adds their own SSH key again."),
          Note.of(
              "peers.terms",
              "A pairing starts with the default terms and no address. The old terms are in the history."),
          Note.of(
              "envelopes",
              "What peers have sent, their pages included, would arrive as the team's own word."),
          Note.of("pages.versions", "Only the newest version of each page is exported."),
          Note.of(
              "records",
              "Logs, chats, attachments, spend and the ledger's texts stay under the retention and erasure of their installation."));
  private static final Note NO_DATA = Note.of("data", "It was exported without its data.");

  private final Database database;
  private final TeamForms forms;
  private final TeamPacks packs;
  private final Pages pages;
  private final Drafts drafts;
  private final Schedules schedules;
  private final Halts halts;
  private final Rosters rosters;
  private final Peers peers;
  private final Identities identities;
  private final ExportedHistory history;
  private final MovedFiles files;
  private final Ledger ledger;
  private final LedgerProofs proofs;
  private final EarlierLedgers earlier;

  @Inject
  TeamExports(
      Database database,
      TeamForms forms,
      TeamPacks packs,
      Pages pages,
      Drafts drafts,
      Schedules schedules,
      Halts halts,
      Rosters rosters,
      Peers peers,
      Identities identities,
      ExportedHistory history,
      MovedFiles files,
      Ledger ledger,
      LedgerProofs proofs,
      EarlierLedgers earlier) {
    this.database = database;
    this.forms = forms;
    this.packs = packs;
    this.pages = pages;
    this.drafts = drafts;
    this.schedules = schedules;
    this.halts = halts;
    this.rosters = rosters;
    this.peers = peers;
    this.identities = identities;
    this.history = history;
    this.files = files;
    this.ledger = ledger;
    this.proofs = proofs;
    this.earlier = earlier;
  }

  /** Refuses now, if the caller may not have it. */
  public Download of(Caller caller, String team, boolean withData) {
    TeamId id =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId found = Access.team(tx, caller, team);
              Reads.note(tx, caller, What.TEAM_EXPORT, found, "");
              return found;
            });
    TeamExport start = start(caller, team, id, withData);
    return bytes -> {
      ExportWriter out = new ExportWriter(bytes, start);
      for (ExportWriter.Section section : ExportWriter.Section.values()) {
        out.begin(section);
        if (withData) {
          switch (section) {
            case PAGES -> writePages(caller, team, out);
            case HISTORY -> history.write(caller, team, out::note);
            case FILES -> writeFiles(caller, team, id, out);
            case LEDGERS -> writeLedgers(caller, team, id, out);
          }
        }
      }
      out.finish();
    };
  }

  private TeamExport start(Caller caller, String team, TeamId id, boolean withData) {
    String file = forms.open(caller, team).text();
    PackExtension above =
        database.call(caller.organisation(), tx -> packs.base(tx, id).extension());
    String pack = above.equals(PackExtension.NONE) ? null : ExtensionFile.text(above);
    List<Note> left =
        Stream.concat(NEVER.stream(), withData ? WITH_DATA.stream() : Stream.of(NO_DATA)).toList();
    if (!withData) {
      return new TeamExport(
          TeamExport.FORMAT,
          file,
          pack,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          left);
    }
    List<TeamExport.Goal> goals = new ArrayList<>();
    history.goals(
        caller,
        team,
        true,
        goal ->
            goals.add(
                new TeamExport.Goal(goal.id(), goal.text(), goal.repository(), goal.split())));
    return new TeamExport(
        TeamExport.FORMAT,
        file,
        pack,
        drafts.list(caller, team, false).reversed().stream().map(DraftView::brief).toList(),
        schedules.list(caller, team).stream()
            .filter(each -> !each.text().isEmpty())
            .map(each ->
                new TeamExport.Timed(
                    each.when(), each.zone(), each.text(), each.kind() == ScheduleView.Kind.BRIEF))
            .toList(),
        // A task stays behind, and so does its halt.
        halts.list(caller, team, false).stream()
            .filter(halt -> halt.scope() != Halt.Scope.TASK)
            .map(halt -> Note.of(halt.id(), halt.raised().text()))
            .toList(),
        rosters.get(caller, team).members().stream()
            .map(member -> new TeamExport.Member(member.name(), member.roles()))
            .toList(),
        database.call(caller.organisation(), tx -> paired(tx, id)),
        goals.reversed(),
        left);
  }

  private List<TeamExport.Paired> paired(Tx tx, TeamId team) {
    return identities.card(tx, team).stream()
        .flatMap(own ->
            peers.active(tx, team).stream()
                .map(peer ->
                    new TeamExport.Paired(
                        peer.name(),
                        peer.dialect(),
                        peer.currentKeys(),
                        own.name(),
                        Outbox.lastSent(tx, team, peer.name()))))
        .toList();
  }

  private void writePages(Caller caller, String team, ExportWriter out) {
    pages.list(caller, team, false).pages().stream()
        .filter(line -> line.peer() == null)
        .flatMap(line -> Stream.ofNullable(pages.get(caller, team, line.id(), null).content()))
        .map(page ->
            new PageEdit(page.title(), page.text(), page.dataClass(), page.paths(), null, null))
        .forEachOrdered(out::page);
  }

  private void writeFiles(Caller caller, String team, TeamId id, ExportWriter out)
      throws IOException {
    for (RepositorySpec repository : forms.policy(caller, team).repositories()) {
      if (repository.isKept()) {
        files.export(caller, id, repository, out);
      }
    }
  }

  private void writeLedgers(Caller caller, String team, TeamId id, ExportWriter out)
      throws IOException {
    List<EarlierLedger> before = earlier.list(caller, team).ledgers();
    for (int at = 0; at < before.size(); at++) {
      out.ledger(before.get(at).key(), earlier.export(caller, team, at + 1)::writeTo);
    }
    VerifierKey key = database.call(caller.organisation(), tx -> ledger.currentKey(tx, id));
    out.ledger(key.toString(), proofs.export(caller, team)::writeTo);
  }
}
