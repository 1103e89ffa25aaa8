package org.countersign.core.team;

import java.util.Optional;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.egress.Target;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Profile;

/**
 * Which of a bot's connectors a run gets, under its ceilings and with its class of data.
 *
 * @param granted whether the data is another team's, whose {@code host_classes} the policy then has
 */
public record BotConnectors(TeamSpec policy, Ceilings ceilings, DataClass work, boolean granted) {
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

  /** Under a grant, the holder's word cannot raise what the owner lets a host receive. */
  private DataClass receives(Target host, ConnectorSpec connector) {
    Receivers receivers = new Receivers(policy.hostClasses());
    DataClass stated = receivers.of(host, connector.receives());
    DataClass ruled = receivers.of(host.toString());
    return granted && stated.isAbove(ruled) ? ruled : stated;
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
                .map(host -> receives(host, connector))
                .filter(work::isAbove)
                .map(most ->
                    "%s is withheld: it may receive %s data at most, and this work is %s."
                        .formatted(what, most.word(), work.word())));
  }
}
