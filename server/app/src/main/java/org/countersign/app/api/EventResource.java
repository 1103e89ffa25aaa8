package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.language.Languages;
import org.countersign.app.people.Caller;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryView;
import org.countersign.core.language.Language;

/** A team's ledger as it grows. A stream holds no thread of the container, and no connection. */
@Service
@Path("teams/{team}/events")
public final class EventResource {
  private static final int STREAMS_A_PERSON = 20;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** A comment keeps proxies from closing the stream, and shows that its reader has gone. */
  private static final int PAUSES_TO_A_COMMENT = 10;

  private final Map<UUID, Semaphore> streams = new ConcurrentHashMap<>();
  private final LedgerBrowser browser;

  @Inject
  EventResource(LedgerBrowser browser) {
    this.browser = browser;
  }

  @GET
  @Produces(MediaType.SERVER_SENT_EVENTS)
  @Summary(
      "Each new ledger entry, as an event whose id is its index. It starts now, or after the index in `after` or Last-Event-ID.")
  public void followEvents(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("after") @DefaultValue("") String after,
      @HeaderParam("Last-Event-ID") @DefaultValue("") String lastSeen,
      @Context Sse sse,
      @Context SseEventSink sink) {
    Caller caller = SignIn.caller(context);
    long newest = browser.newest(caller, team);
    String cursor = lastSeen.isEmpty() ? after : lastSeen;
    if (!cursor.matches("|-1|[0-9]{1,18}")) {
      throw JsonBodies.bad("That is not a cursor.");
    }
    Semaphore free = streams.computeIfAbsent(caller.person(), _ -> new Semaphore(STREAMS_A_PERSON));
    if (!free.tryAcquire()) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "too-many-streams",
          "You already follow %d streams of events.".formatted(STREAMS_A_PERSON),
          "Close one first.");
    }
    Feed feed = new Feed(SignIn.holder(context), team, sse, sink);
    Thread.ofVirtual()
        .name("events")
        .start(() -> {
          try (sink) {
            follow(feed, cursor.isEmpty() ? newest : Long.parseLong(cursor));
          } catch (InterruptedException | IOException | RuntimeException ended) {
            // The reader has gone, or the server is going. A reader comes back with its last id.
          } finally {
            free.release();
          }
        });
  }

  private record Feed(Supplier<Caller> reader, String team, Sse sse, SseEventSink sink) {
    void send(OutboundSseEvent.Builder event) {
      sink.send(event.build()).toCompletableFuture().join();
    }
  }

  /** Token and role are judged for each page, so a stream ends with either. */
  private void follow(Feed feed, long after) throws InterruptedException {
    long sent = after;
    feed.send(feed.sse().newEventBuilder().id(Long.toString(sent)).comment("open"));
    try {
      for (int pauses = 1; !feed.sink().isClosed(); pauses++) {
        List<EntryView> entries = browser.following(feed.reader().get(), feed.team(), sent);
        for (EntryView entry : entries) {
          sent = entry.index();
          feed.send(
              feed.sse()
                  .newEventBuilder()
                  .id(Long.toString(sent))
                  .name("entry")
                  .data(Json.write(entry)));
        }
        if (entries.isEmpty()) {
          Thread.sleep(PAUSE);
        }
        if (pauses % PAUSES_TO_A_COMMENT == 0) {
          feed.send(feed.sse().newEventBuilder().comment("open"));
        }
      }
    } catch (Refusal refusal) {
      byte[] problem =
          Problems.body(refusal.kind().httpStatus(), refusal, Languages.of(Language.EN));
      feed.send(feed.sse().newEventBuilder().name("refusal").data(new String(problem, UTF_8)));
    }
  }
}
