package org.countersign.core.team;

import java.util.Optional;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Profile;

/** Which of a bot's connectors a run gets, under its ceilings and with its class of data. */
public record BotConnectors(TeamSpec policy, Ceilings ceilings, DataClass work) {
  public Confinement addTo(Confinement sandbox, BotSpec bot) {
    Confinement whole = sandbox;
    for (ConnectorSpec connector : policy.connectors()) {
      GivenConnector given = connector.givenTo(bot).orElse(null);
      if (given != null) {
        String withheld = withheld(connector, sandbox.profile()).orElse(null);
        whole = withheld == null ? whole.with(given) : whole.withholding(withheld);
      }
    }
    return whole;
  }

  private Optional<String> withheld(ConnectorSpec connector, Profile profile) {
    String what = "The connector " + connector.name();
    Optional<String> by =
        profile == Profile.EXCLUSIVE
            ? Optional.of("the profile exclusive")
            : connector.target().flatMap(host -> ceilings.withholding(host.toString()));
    return by.map(cause -> "%s is withheld by %s.".formatted(what, cause))
        .or(() ->
            connector
                .target()
                .map(host -> new Receivers(policy.hostClasses()).of(host, connector.receives()))
                .filter(work::isAbove)
                .map(most ->
                    "%s is withheld: it may receive %s data at most, and this work is %s."
                        .formatted(what, most.word(), work.word())));
  }
}
