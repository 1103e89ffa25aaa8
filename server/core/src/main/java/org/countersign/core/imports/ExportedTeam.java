package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.imports.TeamExport.Note;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageText;
import org.countersign.core.peer.Introduction;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.schedule.Timing;
import org.countersign.core.team.ExtensionFile;
import org.countersign.core.team.PackExtension;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import tools.jackson.databind.JsonNode;

/** Reads what another installation has exported. */
record ExportedTeam(
    Plan plan, String file, BiFunction<Piece, TeamSpec, Optional<String>> objection) {
  private static final String TEAM_FILE = "team_file";

  /** What others name comes first. */
  private static final List<String> ORDER =
      List.of(
          "services",
          "ceiling",
          "providers",
          "connectors",
          "repositories",
          "bots",
          "pack",
          "flows");

  /** Without a server, which alone checks files and ledgers, and knows the people. */
  static void read(Plan plan, Sources sources) {
    String file = sources.only();
    List<PageEdit> pages = new ArrayList<>();
    List<Note> history = new ArrayList<>();
    String unchecked = "Only a server checks it. Add --team to try that.";
    ExportReader.Sink sink =
        new ExportReader.Sink() {
          @Override
          public void page(PageEdit page) {
            pages.add(page);
          }

          @Override
          public void note(Note note) {
            history.add(note);
          }

          @Override
          public OutputStream content() {
            return OutputStream.nullOutputStream();
          }

          @Override
          public void version(String repository, CommitId commit) {
            plan.skip(new Item(file, "files." + repository), unchecked);
          }

          @Override
          public void ledger(String key) {
            plan.skip(new Item(file, "ledgers"), unchecked);
          }
        };
    try {
      new ExportReader(file, new ByteArrayInputStream(sources.text(file).getBytes(UTF_8)), sink)
          .read()
          .ifPresent(start ->
              new ExportedTeam(plan, file, (_, _) -> Optional.empty())
                  .read(
                      new ExportPart(start, 0, pages, history, List.of(), start.export().halts())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void read(ExportPart part) {
    if (part.start() != null) {
      start(part.start().export());
      part.start().unknown().forEach(name -> plan.skip(new Item(file, name), Why.NO_COUNTERPART));
    }
    each(
        "pages",
        part.firstPage(),
        part.pages(),
        (item, edit) -> {
          PageText page = edit.over(null);
          if (plan.passesScanner(item, "page", page.whole())) {
            plan.add(item, new Piece.Page(page));
          }
        });
    part.history().forEach(this::keep);
    part.checked().forEach(step -> offer(step.from(), step.piece()));
    for (Note halt : part.halts()) {
      // Every team numbers its halts from 1, so the id alone does not tell two apart.
      String reason = halt.id() + ": " + halt.text();
      plan.halt(new Item(file, halt.id()), reason, reason);
    }
  }

  private void start(TeamExport export) {
    settings(export);
    if (export.organisationPack() != null) {
      organisationPack(export.organisationPack());
    }
    each(
        "drafts",
        0,
        export.drafts(),
        (item, text) -> {
          if (plan.passesScanner(item, "brief", text)) {
            plan.add(item, new Piece.Draft(plan.brief(text, file)));
          }
        });
    each(
        "schedules",
        0,
        export.schedules(),
        (item, timed) ->
            plan.schedule(
                item, Timing.parse(timed.when(), timed.zone()), timed.text(), timed.brief()));
    each(
        "goals",
        0,
        export.goals(),
        (item, goal) -> {
          if (plan.passesScanner(item, "goal", goal.text())) {
            offer(item, new Piece.Goal(goal));
          }
        });
    each("peers", 0, export.peers(), this::peer);
    for (TeamExport.Member member : export.roster()) {
      String roles = member.roles().stream().map(Named::word).collect(Collectors.joining(", "));
      offer(
          new Item(file, "roster.%s (%s)".formatted(member.name(), roles)),
          new Piece.Roles(member));
    }
    export
        .leftBehind()
        .forEach(note ->
            plan.skip(new Item(file, note.id()), Printable.line(Printable.clip(note.text(), 500))));
  }

  /** That a signature was verified is only the file's word here. */
  private void keep(Note note) {
    String signature = note.signature();
    plan.keep(
        new Item(file, note.id()),
        note.kept() ? note.text() : note.id() + "\n" + note.text(),
        signature == null || signature.equals("absent") ? signature : "unchecked");
  }

  private void peer(Item item, TeamExport.Paired peer) {
    plan.add(
        item,
        new Piece.Peering(
            PeerCard.checkedName(peer.knownAs()),
            Introduction.of(peer.name(), peer.dialect(), peer.keys()),
            Math.clamp(peer.lastSent(), 0, Integer.MAX_VALUE)));
  }

  private void offer(Item item, Piece piece) {
    Optional<String> reason =
        plan.into().has().test(piece) ? Optional.empty() : objection.apply(piece, plan.policy());
    reason.ifPresentOrElse(why -> plan.skip(item, why), () -> plan.add(item, piece));
  }

  /** It becomes the team's own, since an import changes nothing for the other teams. */
  private void organisationPack(String text) {
    Item item = new Item(file, "organisation_pack");
    PackExtension theirs = ExtensionFile.parse(text, item.key());
    if (theirs.equals(plan.into().organisationPack())) {
      plan.skip(item, Why.ALREADY);
      return;
    }
    plan.extend(item, List.of("rules"), List.of(), theirs.rules());
    PackExtension both = theirs.foldedInto(plan.policy().method().extension());
    if (!both.equals(plan.policy().method().extension())) {
      plan.replace(List.of(item), List.of("pack"), ExtensionFile.tree(both));
    } else if (!plan.mentions(item)) {
      plan.skip(item, Why.ALREADY);
    }
  }

  private void settings(TeamExport export) {
    String text = TextFile.normalise(export.teamFile());
    Item whole = new Item(file, TEAM_FILE);
    if (!plan.passesScanner(whole, "setting", text)) {
      plan.problem(new Place(file, 0), "the scanner halts on its team file.");
      return;
    }
    TeamDocument theirs = TeamDocument.of(text, TeamFile.parse(text, TEAM_FILE, null));
    if (plan.into().isNew()) {
      plan.adopt(whole, theirs);
      return;
    }
    Set<String> keys = new LinkedHashSet<>(ORDER);
    TeamDocument.fromYaml(text, TEAM_FILE)
        .propertyNames()
        .forEach(key -> keys.add(key.toLowerCase(Locale.ROOT)));
    for (String key : keys) {
      JsonNode value = theirs.get(List.of(key));
      if (TeamDocument.isList(key)) {
        value.forEach(entry -> {
          String name = TeamDocument.child(entry, TeamDocument.NAME).asString("");
          plan.set(
              new Item(file, key + "." + name), List.of(key, name), theirs.get(List.of(key, name)));
        });
      } else if (!value.isMissingNode()) {
        plan.set(new Item(file, key), List.of(key), value);
      }
    }
  }

  private <T> void each(String key, int first, List<T> all, BiConsumer<Item, T> reader) {
    for (int at = 0; at < all.size(); at++) {
      Item item = new Item(file, key + "." + (first + at));
      try {
        reader.accept(item, all.get(at));
      } catch (Refusal refusal) {
        plan.skip(item, Plan.unfit(refusal));
      }
    }
  }
}
