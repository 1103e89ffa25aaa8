package org.countersign.app.connector;

import jakarta.inject.Inject;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.Secrets;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.connector.ConnectorView;
import org.countersign.core.connector.ConnectorView.ListedTool;
import org.countersign.core.connector.Definitions;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.ConnectorSpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.gateway.ConnectorAccess;
import org.countersign.gateway.ConnectorProbe;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Lists a team's connectors, and asks one for its tools. It stores nothing. */
@Service
public final class Connectors {
  private static final int LONGEST_DESCRIPTION = 300;

  private final Database database;
  private final Decisions decisions;
  private final Permitted permitted;
  private final Secrets secrets;
  private final Uplink uplink;

  @Inject
  Connectors(
      Database database, Decisions decisions, Permitted permitted, Secrets secrets, Uplink uplink) {
    this.database = database;
    this.decisions = decisions;
    this.permitted = permitted;
    this.secrets = secrets;
    this.uplink = uplink;
  }

  public ConnectorView.ConnectorList list(Caller caller, String team) {
    TeamSpec policy =
        database.call(
            caller.organisation(), tx -> decisions.policy(tx, Access.team(tx, caller, team)));
    return new ConnectorView.ConnectorList(
        policy.connectors().stream()
            .map(connector ->
                new ConnectorView(
                    connector.name(),
                    connector.url(),
                    connector.command(),
                    connector.url() == null
                        ? connector.reads()
                        : List.copyOf(connector.pins().keySet()),
                    bots(policy, connector, _ -> true)))
            .toList());
  }

  /** Like a connection test it uses the key, and so is for the team's admins. */
  public ConnectorView.ListedTools tools(Caller caller, String team, String name) {
    TeamId id = database.call(caller.organisation(), tx -> Access.team(tx, caller, team));
    TeamSpec policy =
        database.call(
            caller.organisation(),
            tx -> {
              decisions.require(
                  decisions.standing(tx, id), caller.actor(), new Act.Hold(TeamRole.ADMIN));
              return decisions.policy(tx, id);
            });
    ConnectorSpec connector = policy.connector(name);
    Map<String, ObjectNode> listed = definitions(id, connector);
    Stream<String> named =
        Stream.of(
                listed.keySet().stream(),
                connector.pins().keySet().stream(),
                connector.reads().stream(),
                policy.bots().stream()
                    .flatMap(bot -> connector.givenTo(bot).stream())
                    .flatMap(given -> given.tools().stream()))
            .flatMap(names -> names);
    return new ConnectorView.ListedTools(
        named.distinct().map(tool -> tool(policy, connector, tool, listed.get(tool))).toList());
  }

  /** The server never runs a connector's command, so it knows none of that one's definitions. */
  private Map<String, ObjectNode> definitions(TeamId team, ConnectorSpec connector) {
    String url = connector.url();
    return url == null
        ? Map.of()
        : ConnectorProbe.tools(
            uplink,
            new ConnectorAccess(
                connector.name(),
                URI.create(url),
                connector.keyHeader(),
                secrets.keyOf(team, connector),
                permitted.of(team.organisation())));
  }

  private static ListedTool tool(
      TeamSpec policy, ConnectorSpec connector, String name, @Nullable ObjectNode definition) {
    String digest = definition == null ? null : Definitions.digest(definition);
    ToolState byName = connector.reads().contains(name) ? ToolState.READS : ToolState.ACTS;
    ToolState state =
        connector.url() == null ? byName : ToolState.of(connector.pins().get(name), digest);
    String description = definition == null ? "" : definition.path("description").stringValue("");
    return new ListedTool(
        name,
        state,
        digest,
        Printable.line(ShownCall.visible(Printable.clip(description, LONGEST_DESCRIPTION))),
        definition == null ? "" : ShownCall.visible(definition.toPrettyString()),
        bots(policy, connector, given -> given.gives(name, state)));
  }

  private static List<String> bots(
      TeamSpec policy, ConnectorSpec connector, Predicate<GivenConnector> has) {
    return policy.bots().stream()
        .filter(bot -> connector.givenTo(bot).filter(has).isPresent())
        .map(BotSpec::name)
        .toList();
  }
}
