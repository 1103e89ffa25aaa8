package org.countersign.cli.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The user's sign-in to the server that {@code --server} names. */
public final class Logins {
  private final Invocation invocation;
  private final URI server;
  private final Path file;

  public Logins(Invocation invocation) {
    this.invocation = invocation;
    server =
        Endpoint.parse(
            invocation
                .server()
                .orElseThrow(() ->
                    Refusal.badInput(
                        "usage",
                        "This needs --server.",
                        "Give the address that you open in the browser.")));
    file =
        invocation
            .variable("XDG_CONFIG_HOME")
            .filter(folder -> folder.startsWith("/"))
            .map(invocation::resolve)
            .orElseGet(() -> invocation.userHome().resolve(".config"))
            .resolve(
                "countersign/logins/" + Sha256.hex(server.toString()).substring(0, 32) + ".json");
  }

  public URI server() {
    return server;
  }

  public Optional<SavedLogin> read() {
    try {
      return Optional.ofNullable(Json.read(Files.readString(file), SavedLogin.class));
    } catch (NoSuchFileException | JacksonException absentOrDamaged) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void save(SavedLogin login) throws IOException {
    Path folder = file.resolveSibling(".").normalize();
    Files.createDirectories(folder);
    // A temporary file is readable by its owner alone from the start.
    Path draft = Files.createTempFile(folder, "login", null);
    Files.writeString(draft, Json.write(login) + "\n");
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  public void forget() throws IOException {
    Files.deleteIfExists(file);
  }

  /** With a token that works now. */
  Optional<SavedLogin> current() {
    return read().map(login -> isDue(login) ? renewAlone() : login);
  }

  /** One command at a time, since a provider may take each refresh token only once. */
  private SavedLogin renewAlone() {
    synchronized (Logins.class) {
      try (FileChannel lock =
              FileChannel.open(
                  file.resolveSibling("lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          FileLock _ = lock.lock()) {
        SavedLogin login = read().orElseThrow(this::ended);
        if (isDue(login)) {
          login = renew(login);
          save(login);
        }
        return login;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private SavedLogin renew(SavedLogin login) {
    JsonNode answer =
        PlainCalls.post(
            login.tokenEndpoint(),
            Map.of(
                "grant_type",
                "refresh_token",
                "client_id",
                login.clientId(),
                "refresh_token",
                Objects.requireNonNull(login.refreshToken())));
    if (answer.has("error")) {
      throw ended();
    }
    return login.with(answer);
  }

  private static boolean isDue(SavedLogin login) {
    return login.refreshToken() != null && !Instant.now().isBefore(login.renewAt());
  }

  private Refusal ended() {
    return new Refusal(
        Refusal.Kind.NOT_SIGNED_IN,
        "not-signed-in",
        "Your sign-in has expired, or was ended.",
        "Run `%s`.".formatted(invocation.command("login")));
  }
}
