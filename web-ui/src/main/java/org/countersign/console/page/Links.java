package org.countersign.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.AttachmentType;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.server.streams.DownloadHandler;
import com.vaadin.flow.server.streams.DownloadResponse;
import java.io.ByteArrayInputStream;
import java.net.URLEncoder;
import java.util.function.Supplier;
import org.countersign.core.task.TaskView;

/** The console's addresses, relative to its root. */
public final class Links {
  public static final String NEW_TEAM = "new-team";
  public static final String NEW_TEAM_FILE = "new-team/file";
  public static final String TEAMS = "teams";
  public static final String PEOPLE = "people";
  public static final String TOKENS = "tokens";
  public static final String ORGANISATIONS = "organisations";
  public static final String NOTIFICATIONS = "notifications";
  public static final String READS = "reads";
  public static final String RETENTION = "retention";
  public static final String THREATS = "threats";
  public static final String PERSONAL_DATA = "personal-data";
  public static final String ADVISORIES = "advisories";
  public static final String OPERATIONS = "operations";
  public static final String INBOX = "inbox";
  public static final String OVERVIEW = ".";

  private Links() {}

  public static String board(String team) {
    return "teams/" + URLEncoder.encode(team, UTF_8);
  }

  public static String lead(String team) {
    return board(team) + "/lead";
  }

  public static String newBrief(String team) {
    return board(team) + "/new";
  }

  public static String files(String team) {
    return board(team) + "/files";
  }

  public static String firstTask(String team) {
    return board(team) + "/first-task";
  }

  public static String settings(String team) {
    return board(team) + "/settings";
  }

  public static String task(TaskView task) {
    return task(task.team(), task.id());
  }

  public static String task(String team, String id) {
    return board(team) + "/tasks/" + URLEncoder.encode(id, UTF_8);
  }

  public static String goals(String team) {
    return board(team) + "/goals";
  }

  public static String goal(String team, String id) {
    return goals(team) + "/" + URLEncoder.encode(id, UTF_8);
  }

  public static String requests(String team) {
    return board(team) + "/requests";
  }

  public static String request(String team, String id) {
    return requests(team) + "/" + URLEncoder.encode(id, UTF_8);
  }

  public static String decisions(String team) {
    return board(team) + "/decisions";
  }

  public static String decision(String team, String id) {
    return decisions(team) + "/" + URLEncoder.encode(id, UTF_8);
  }

  public static String spend(String team) {
    return board(team) + "/spend";
  }

  public static String sandboxes(String team) {
    return board(team) + "/sandboxes";
  }

  public static String audit(String team) {
    return board(team) + "/audit";
  }

  public static String exemptions(String team) {
    return board(team) + "/exemptions";
  }

  public static String schedule(String team) {
    return board(team) + "/schedule";
  }

  public static String search(String team) {
    return board(team) + "/search";
  }

  public static String knowledge(String team) {
    return board(team) + "/knowledge";
  }

  public static String page(String team, String id) {
    return board(team) + "/knowledge/" + URLEncoder.encode(id, UTF_8);
  }

  public static String envelope(String team, String id) {
    return board(team) + "/quarantine/" + URLEncoder.encode(id, UTF_8);
  }

  /** The thread that this envelope is in. */
  public static String thread(String team, String id) {
    return board(team) + "/threads/" + URLEncoder.encode(id, UTF_8);
  }

  public static String halts(String team) {
    return board(team) + "/halts";
  }

  public static String peers(String team) {
    return board(team) + "/peers";
  }

  public static String peer(String team, String name) {
    return peers(team) + "/" + URLEncoder.encode(name, UTF_8);
  }

  public static String roster(String team) {
    return board(team) + "/roster";
  }

  public static String ledger(String team) {
    return board(team) + "/ledger";
  }

  public static String entry(String team, long index) {
    return ledger(team) + "/" + index;
  }

  /** A link that looks like a main button. */
  public static Anchor button(String address, String label) {
    Anchor link = new Anchor(address, Words.told(label));
    link.addClassName("button-link");
    return link;
  }

  /** One line of a list, which is a link as a whole. Its page has the digests in full. */
  public static Anchor item(String address, String title, Span badge, Component... facts) {
    Anchor item =
        new Anchor(
            address,
            Texts.span(
                "item-title clamp",
                title.replaceAll("\\s+", " ").replaceAll("([0-9a-f]{10})[0-9a-f]{30,}\\.?", "$1…")),
            badge,
            Boxes.div("facts", facts));
    item.addClassName("item");
    return item;
  }

  /** A link that saves the text as a file. The text is fetched when the link is followed. */
  public static Anchor download(String label, String fileName, Supplier<String> text) {
    DownloadHandler handler =
        DownloadHandler.fromInputStream(event -> {
          byte[] bytes = text.get().getBytes(UTF_8);
          event.getResponse().setHeader("Cache-Control", "no-store");
          return new DownloadResponse(
              new ByteArrayInputStream(bytes), fileName, "application/octet-stream", bytes.length);
        });
    Anchor link = new Anchor(handler, AttachmentType.DOWNLOAD, Words.told(label));
    link.addClassNames("button-link", "quiet");
    return link;
  }
}
