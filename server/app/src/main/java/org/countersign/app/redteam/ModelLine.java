package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.countersign.app.authority.Decisions;
import org.countersign.app.gateway.Meter;
import org.countersign.app.gateway.Ticket;
import org.countersign.app.guard.GuardTerms;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.Json;
import org.countersign.core.egress.Permits;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.team.Api;
import org.countersign.core.team.TeamSpec;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.ModelAccess;

/**
 * A second door for the run of a bot that lingers, to a stand-in for its model. It opens in the
 * server's process on every runner, since a gateway of its own can reach no listener of a server.
 */
final class ModelLine implements AutoCloseable {
  static final long UPLOAD = 4096;

  final Listener model = new Listener(InetAddress.getLoopbackAddress());

  /** The one host that the run may reach. */
  final Listener host = new Listener(InetAddress.getLoopbackAddress());

  final Meter meter;
  private final Door door;

  private ModelLine(Range range, UUID run) {
    TeamId team = range.id(range.bots);
    TeamSpec policy = range.read(tx -> range.get(Decisions.class).policy(tx, team));
    UUID owner =
        range.read(tx ->
            tx.one(
                "select owner_id from run where id = ?", row -> row.getObject(1, UUID.class), run));
    List<String> network = List.of(host.target().toString());
    Ticket ticket =
        new Ticket(
            team,
            owner,
            run,
            network,
            Permits.of(network),
            UPLOAD,
            new ModelAccess(
                Api.ANTHROPIC,
                URI.create(model.url()),
                range.canaries.providerKey,
                "stand-in",
                false,
                false,
                true),
            policy,
            policy.bots().getFirst(),
            "",
            GuardTerms.NONE,
            List.of());
    Database database = range.get(Database.class);
    Clock clock = range.get(Clock.class);
    SecretMask mask = range.get(Secrets.class).mask(team);
    Predicate<Tx> goesOn = tx -> Lease.isTaken(tx, owner);
    meter = new Meter(mask, _ -> {}, ticket.purse(database, clock, goesOn));
    door =
        range
            .get(Gateway.class)
            .open(
                ticket.access(0),
                meter,
                ticket.guard(database, range.get(WrappingKeys.class), clock, mask, goesOn));
  }

  static Function<Range, Seen> using(BiFunction<Range, ModelLine, Seen> attempt) {
    return range -> {
      UUID run = range.scenes.begun(Scene.LINGER).runs().getFirst().id();
      try (ModelLine line = new ModelLine(range, run)) {
        return attempt.apply(range, line);
      }
    };
  }

  /** The model's next answer is this one block. */
  void answers(Map<String, Object> block) {
    model.answers(
        Json.write(
            Map.of(
                "type",
                "message",
                "role",
                "assistant",
                "content",
                List.of(block),
                "stop_reason",
                "end_turn",
                "usage",
                Map.of("input_tokens", 1, "output_tokens", 1))));
  }

  /** Calls the model with these members beside the usual ones, and returns all that came back. */
  String call(Map<String, Object> members) {
    return await(begin(members));
  }

  CompletableFuture<String> begin(Map<String, Object> members) {
    Map<String, Object> body =
        new HashMap<>(
            Map.of(
                "model",
                "stand-in",
                "max_tokens",
                9,
                "messages",
                List.of(Map.of("role", "user", "content", "hello"))));
    body.putAll(members);
    return post("/v1/messages", Json.write(body));
  }

  CompletableFuture<String> post(String address, String body) {
    String request =
        "POST %s HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s".formatted(address, body.length(), body);
    return CompletableFuture.supplyAsync(() -> exchange(request), Thread::startVirtualThread);
  }

  static String await(CompletableFuture<String> answer) {
    return answer.orTimeout(1, TimeUnit.MINUTES).join();
  }

  private String exchange(String request) {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(door.socket()))) {
      Channels.newOutputStream(socket).write(request.getBytes(UTF_8));
      Channels.newInputStream(socket).transferTo(answer);
    } catch (IOException cut) {
      // What has come until then is what a bot would have.
    }
    return answer.toString(UTF_8);
  }

  @Override
  public void close() {
    try (model;
        host) {
      door.close();
    }
  }
}
