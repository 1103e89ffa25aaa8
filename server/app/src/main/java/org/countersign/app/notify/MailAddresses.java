package org.countersign.app.notify;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Objects;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.language.Language;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailAddress.MailAddressForm;

/** Each person says for themselves whether they get mail. An address never signs anybody in. */
@Service
public final class MailAddresses {
  private final Database database;
  private final Clock clock;

  @Inject
  MailAddresses(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public MailAddress get(Caller caller) {
    return database.call(caller.organisation(), tx -> of(tx, caller.person()));
  }

  public MailAddress set(Caller caller, MailAddressForm form) {
    Overseers.requireAllTeams(caller);
    return database.call(
        caller.organisation(),
        tx -> {
          People.holdEnabled(tx, caller.person());
          if (form.address().isBlank()) {
            tx.update("delete from mail_address where person_id = ?", caller.person());
          } else {
            tx.update(
                """
                insert into mail_address (person_id, address, language, since) values (?, ?, ?, ?)
                on conflict (organisation_id, person_id) do update set (address, language) = (excluded.address, excluded.language)
                """,
                caller.person(),
                MailAddress.checked(form.address()),
                Objects.requireNonNullElse(form.language(), Language.EN).name(),
                clock.instant());
          }
          return of(tx, caller.person());
        });
  }

  static MailAddress of(Tx tx, UUID person) {
    boolean served = MailServers.find(tx).isPresent();
    return tx.first(
            "select address, language from mail_address where person_id = ?",
            row -> new MailAddress(row.getString(1), Language.valueOf(row.getString(2)), served),
            person)
        .orElse(new MailAddress("", Language.EN, served));
  }
}
