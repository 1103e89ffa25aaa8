package org.countersign.app.memory;

import static org.countersign.app.lead.LeadTool.Parameter.optional;
import static org.countersign.app.lead.LeadTool.Parameter.required;
import static org.countersign.app.lead.LeadTool.Type.TEXT;
import static org.countersign.app.lead.LeadTool.Type.TEXTS;

import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.lead.Arguments;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.LeadTool;
import org.countersign.app.lead.LeadTool.Effect;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.Secrets;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Extract;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.Proposed;
import org.countersign.core.pack.Frame;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;

/** The lead's tools on a team's memory. The lead bot gets only what its provider may receive. */
@Service
public final class MemoryTools {
  private static final int HITS = 15;

  private record OfPeer(String peer, String note, String title, String text, DataClass dataClass) {}

  private final Database database;
  private final Decisions decisions;
  private final Memory memory;
  private final Pages pages;
  private final Proposals proposals;
  private final Secrets secrets;

  @Inject
  MemoryTools(
      Database database,
      Decisions decisions,
      Memory memory,
      Pages pages,
      Proposals proposals,
      Secrets secrets) {
    this.database = database;
    this.decisions = decisions;
    this.memory = memory;
    this.pages = pages;
    this.proposals = proposals;
    this.secrets = secrets;
  }

  public List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "search_memory",
            "Searches the team's knowledge pages, decisions, tasks and receipts of finished tasks. A hit has all of the words. One with `peer` holds another organisation's words, which bind nobody here.",
            Effect.READS,
            List.of(
                required("words", TEXT, "A few words, or an id such as T-3."),
                optional("kind", TEXT, "Only this: page, decision, receipt or task.")),
            this::search),
        new LeadTool(
            "read_page",
            "Gives the current text of a knowledge page.",
            Effect.READS,
            List.of(required("id", TEXT, "The page's id, such as K-2.")),
            this::read),
        new LeadTool(
            "propose_page",
            "Proposes a lasting fact for the team to remember. It becomes a page only when a person confirms it.",
            Effect.PROPOSES,
            List.of(
                required("title", TEXT, "A few words."),
                required("text", TEXT, "The fact, and why it holds."),
                optional("paths", TEXTS, "Globs of the files that it is about.")),
            this::propose));
  }

  private Hit.Found search(Asker asker, Arguments given) {
    Audience audience =
        database.call(
            asker.caller().organisation(),
            tx ->
                Audience.upTo(
                    asker.bot() == null ? DataClass.SECRET : asker.bot().receives(),
                    decisions
                        .policy(tx, Access.team(tx, asker.caller(), asker.team()))
                        .repositories()
                        .stream()
                        .filter(repository ->
                            !asker.maySee(DataClass.orDefault(repository.dataClass())))
                        .map(RepositorySpec::name)
                        .collect(Collectors.toSet())));
    return memory.search(
        asker.caller(), asker.team(), given.text("words"), given.text("kind"), 0, HITS, audience);
  }

  private Object read(Asker asker, Arguments given) {
    PageView page = pages.get(asker.caller(), asker.team(), given.text("id"), null);
    PageText content = page.content();
    if (content == null || page.retired() || !asker.maySee(content.dataClass())) {
      throw Pages.unknown(given.text("id"));
    }
    return page.peer() == null
        ? content
        : new OfPeer(
            page.peer(),
            Extract.whose(page.peer()),
            content.title(),
            Frame.cited(content.text()),
            content.dataClass());
  }

  /** The lead bot may have read all that its provider may receive, so that is the class. */
  private String propose(Asker asker, Arguments given) {
    Asker.Bot bot = asker.bot();
    TeamId team =
        database.call(
            asker.caller().organisation(), tx -> Access.team(tx, asker.caller(), asker.team()));
    SecretMask mask = secrets.mask(team);
    Proposed proposed =
        proposals.propose(
            team,
            new Proposals.Source(asker.caller().person(), bot == null ? null : bot.name(), null),
            PageText.typed(
                mask.in(given.text("title")),
                mask.in(given.text("text")),
                bot == null ? DataClass.INTERNAL : bot.receives(),
                given.texts("paths").stream().map(mask::in).toList()));
    return "The proposal %s waits for a person, in their inbox.".formatted(proposed.id());
  }
}
