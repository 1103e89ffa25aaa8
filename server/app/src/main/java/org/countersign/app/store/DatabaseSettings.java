package org.countersign.app.store;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Properties;
import org.countersign.core.Home;

/** The owner migrates; the user serves. */
public record DatabaseSettings(
    String url, String owner, String ownerPassword, String user, String password) {

  public static DatabaseSettings of(Home home) {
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
    return user + " at " + url;
  }
}
