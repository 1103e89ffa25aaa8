package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Rewrap;
import org.countersign.app.keys.Rewrapping;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.notify.MailSender.Account;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailServer;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.MailServer.MailSetup;
import org.countersign.core.notify.MailServer.Security;

/** The mail server that an organisation's admin has entered. */
@Service
public final class MailServers implements Rewrapping {
  private static final int LONGEST_CREDENTIAL = 1000;

  private final Database database;
  private final Decisions decisions;
  private final Permitted permitted;
  private final WrappingKeys keys;

  @Inject
  MailServers(Database database, Decisions decisions, Permitted permitted, WrappingKeys keys) {
    this.database = database;
    this.decisions = decisions;
    this.permitted = permitted;
    this.keys = keys;
  }

  public MailSetup get(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          return new MailSetup(find(tx).orElse(null));
        });
  }

  public MailSetup set(Caller caller, MailServerForm form) {
    Permits permits = permitted.of(caller.organisation());
    return database.call(
        caller.organisation(),
        tx -> {
          Changes changes = Changes.begin(tx, caller, decisions);
          MailServer server = checked(form);
          Routes.requirePermit(permits, server.target());
          String settings = Json.write(server);
          String password = password(tx, server, Objects.requireNonNullElse(form.password(), ""));
          Wrapped wrapped =
              keys.wrap(KeyPurpose.NOTIFICATION, password.getBytes(UTF_8), context(tx, settings));
          tx.update("delete from mail_server");
          tx.update(
              "insert into mail_server (settings, key_id, password) values (?, ?, ?)",
              settings,
              wrapped.keyId(),
              wrapped.bytes());
          changes.record(
              "mail-server-set",
              Map.of("server", server.target().toString(), "security", server.security().word()));
          return new MailSetup(server);
        });
  }

  public MailSetup remove(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          Changes changes = Changes.begin(tx, caller, decisions);
          if (tx.update("delete from mail_server") > 0) {
            changes.record("mail-server-removed", Map.of());
          }
          return new MailSetup(null);
        });
  }

  @Override
  public void rewrap(Tx tx) {
    Rewrap.table(
        tx,
        keys,
        "mail_server",
        "password",
        row -> new Rewrap.Binding(KeyPurpose.NOTIFICATION, context(tx, row.getString("settings"))));
  }

  static Optional<MailServer> find(Tx tx) {
    return tx.first(
        "select settings from mail_server", row -> Json.read(row.getString(1), MailServer.class));
  }

  /** Settings that were changed in the database open no password, not even an empty one. */
  Optional<Account> account(Tx tx) {
    return tx.first(
        "select settings, key_id, password from mail_server",
        row ->
            new Account(
                Json.read(row.getString(1), MailServer.class),
                new String(
                    keys.unwrap(
                        KeyPurpose.NOTIFICATION,
                        new Wrapped(row.getString(2), row.getBytes(3)),
                        context(tx, row.getString(1))),
                    UTF_8)));
  }

  /** A stored password never goes to another server than the one that it was typed for. */
  private String password(Tx tx, MailServer server, String typed) {
    if (server.user().isEmpty() || !typed.isEmpty()) {
      return typed;
    }
    return account(tx)
        .filter(old ->
            old.server()
                .equals(
                    new MailServer(
                        server.host(),
                        server.port(),
                        server.security(),
                        old.server().from(),
                        server.user())))
        .map(Account::password)
        .orElseThrow(() ->
            bad(
                "The password is missing.",
                "Give it again whenever the server, the encryption or the user changes."));
  }

  private static MailServer checked(MailServerForm form) {
    Security security = Objects.requireNonNullElse(form.security(), Security.STARTTLS);
    Target target =
        Target.parse(form.server().strip(), security.usualPort())
            .orElseThrow(() ->
                bad(
                    "That is not a mail server's host and port.",
                    "Write it as in mail.example.org:587."));
    String user = Objects.requireNonNullElse(form.user(), "").strip();
    String password = Objects.requireNonNullElse(form.password(), "");
    if (Stream.of(user, password)
        .anyMatch(text ->
            text.length() > LONGEST_CREDENTIAL || text.chars().anyMatch(Character::isISOControl))) {
      throw bad(
          "The user or the password is too long, or has more than one line.",
          "Check what was pasted.");
    }
    if (user.isEmpty() && !password.isEmpty()) {
      throw bad("There is a password, but no user.", "Give both, or neither.");
    }
    if (!user.isEmpty() && security == Security.NONE) {
      throw bad(
          "The password would travel unencrypted.",
          "Choose STARTTLS or TLS, or leave the user out.");
    }
    return new MailServer(
        target.host().toString(), target.port(), security, MailAddress.checked(form.from()), user);
  }

  private static String context(Tx tx, String settings) {
    return "mail-server/%s/%s".formatted(tx.organisation(), settings);
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-mail-server", reason, remedy);
  }
}
