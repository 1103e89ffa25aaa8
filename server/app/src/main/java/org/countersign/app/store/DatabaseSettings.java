package org.countersign.app.store;

import static java.util.function.Predicate.not;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** The owner migrates; the user serves. A process that is not given the owner never migrates. */
public record DatabaseSettings(
    String url,
    @Nullable String owner,
    @Nullable String ownerPassword,
    String user,
    String password) {
  static final String URL = "COUNTERSIGN_DATABASE_URL";
  static final String USER = "COUNTERSIGN_DATABASE_USER";
  static final String PASSWORD = "COUNTERSIGN_DATABASE_PASSWORD";
  static final String OWNER = "COUNTERSIGN_DATABASE_OWNER";
  static final String OWNER_PASSWORD = "COUNTERSIGN_DATABASE_OWNER_PASSWORD";
  static final String GATEWAY_USER = "COUNTERSIGN_DATABASE_GATEWAY_USER";

  /** From the environment if it names a database, and otherwise from the home. */
  public static DatabaseSettings of(Home home) {
    return of(home, System.getenv());
  }

  public static DatabaseSettings of(Home home, Map<String, String> environment) {
    return given(environment, URL).isPresent() ? of(environment) : read(home);
  }

  public static DatabaseSettings of(Map<String, String> environment) {
    String owner = given(environment, OWNER).orElse(null);
    return new DatabaseSettings(
        url(environment),
        owner,
        owner == null ? null : required(environment, OWNER_PASSWORD),
        required(environment, USER),
        required(environment, PASSWORD));
  }

  /** For the migration, which names the user in its grants and never signs in as it. */
  public static DatabaseSettings ofOwner(Map<String, String> environment) {
    return new DatabaseSettings(
        url(environment),
        required(environment, OWNER),
        required(environment, OWNER_PASSWORD),
        required(environment, USER),
        "");
  }

  static Optional<String> given(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(not(String::isEmpty));
  }

  /** The address without its parameters, which may hold a password. */
  String place() {
    return url.split("\\?", 2)[0];
  }

  private static String url(Map<String, String> environment) {
    String url = required(environment, URL);
    if (!url.matches("jdbc:postgresql://[^/@?\\s]+/[^/?\\s]+(\\?\\S*)?")) {
      throw Refusal.badInput(
          "bad-database-setting",
          "%s is not the address of a PostgreSQL database.".formatted(URL),
          "Write jdbc:postgresql://HOST:PORT/DATABASE.");
    }
    return url;
  }

  private static String required(Map<String, String> environment, String name) {
    return given(environment, name)
        .orElseThrow(() ->
            Refusal.badInput(
                "bad-database-setting",
                "%s is missing.".formatted(name),
                "Set it in the environment."));
  }

  private static DatabaseSettings read(Home home) {
    Properties file = new Properties();
    try (Reader reader = Files.newBufferedReader(home.databaseSettings())) {
      file.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + home.databaseSettings(), e);
    }
    return new DatabaseSettings(
        required(file, "url"),
        required(file, "owner"),
        required(file, "owner_password"),
        required(file, "user"),
        required(file, "password"));
  }

  private static String required(Properties file, String key) {
    return Objects.requireNonNull(file.getProperty(key), "The database settings lack " + key);
  }

  @Override
  public String toString() {
    return user + " at " + place();
  }
}
