package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.request.Asked;
import org.countersign.core.authority.Terms;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerView;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RequestView;
import org.countersign.core.team.TeamSpec;

/** A team's secrets, and what uses each. */
@Dependent
@Route(value = "teams/:team/settings/secrets", layout = Frame.class)
public final class SecretsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private record Line(TeamView.Secret secret, List<String> users, List<RequestView> waiting) {}

  private final Pairings pairings;

  @Inject
  SecretsPage(TeamDesk desk, Pairings pairings) {
    super(desk, Tab.SECRETS);
    this.pairings = pairings;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    Live<Line> rows =
        new Live<>(
            "rows",
            line ->
                new SecretRow(
                    line.secret(),
                    line.users(),
                    line.waiting(),
                    mayChange,
                    value -> {
                      Changed changed = desk.secrets.set(caller, team, line.secret().name(), value);
                      refreshAll();
                      return changed;
                    }));
    Paragraph none =
        Texts.prose(
            t(
                "The team has no secret. Give a key with its provider, or a token with its repository."));
    add(
        Boxes.panel(
            t("Secrets"),
            Texts.hint(
                t(
                    "A value can be replaced, but never read back. No bot sees it. A new value needs approval.")),
            rows,
            none));
    return () -> {
      TeamSpec policy = desk.forms.policy(caller, team);
      List<RequestView> waiting = desk.waiting(team, Terms.Kind.SECRET);
      List<PeerView> peers =
          pairings.list(caller, team).peers().stream()
              .filter(peer -> peer.state() != Peer.State.REVOKED)
              .toList();
      Map<String, TeamView.Secret> secrets = new TreeMap<>();
      desk.teams.get(caller, team).secrets().forEach(secret -> secrets.put(secret.name(), secret));
      peers.stream()
          .flatMap(peer -> Stream.ofNullable(peer.terms().route().credentialSecret()))
          .forEach(name -> secrets.putIfAbsent(name, new TeamView.Secret(name, false)));
      rows.showAll(
          secrets.values().stream().map(secret -> line(secret, policy, peers, waiting)).toList());
      none.setVisible(!rows.isVisible());
    };
  }

  private static Line line(
      TeamView.Secret secret, TeamSpec policy, List<PeerView> peers, List<RequestView> waiting) {
    String name = secret.name();
    return new Line(
        secret,
        Stream.of(
                policy.repositories().stream()
                    .filter(repository -> repository.secrets().contains(name))
                    .map(repository -> t("Repository %s", repository.name())),
                policy.providers().stream()
                    .filter(provider -> name.equals(provider.keySecret()))
                    .map(provider -> t("Provider %s", provider.name())),
                policy.connectors().stream()
                    .filter(connector -> name.equals(connector.keySecret()))
                    .map(connector -> t("Connector %s", connector.name())),
                peers.stream()
                    .filter(peer -> name.equals(peer.terms().route().credentialSecret()))
                    .map(peer -> t("Peer %s", peer.name())))
            .flatMap(users -> users)
            .toList(),
        waiting.stream()
            .filter(request -> Asked.terms(request, Terms.Secret.class).name().equals(name))
            .toList());
  }
}
