package org.countersign.cli.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.cli.witness.ForkCommand;
import org.countersign.cli.witness.WitnessCommand;
import org.countersign.core.Refusal;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Introduction;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerView;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.Changed;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code peer}. */
@Command(
    name = "peer",
    description = "Pair with teams of other organisations, and set what may pass.",
    subcommands = {
      PeerCommand.Init.class,
      PeerCommand.Card.class,
      PeerCommand.Add.class,
      PeerCommand.ListPeers.class,
      PeerCommand.Show.class,
      PeerCommand.SetTerms.class,
      PeerCommand.Rotate.class,
      PeerCommand.Revoke.class,
      WitnessCommand.class,
      ForkCommand.class
    })
public final class PeerCommand {
  @Command(
      name = "init",
      description = "Name the team among peers, or change its card's addresses.")
  static final class Init extends OfTeam {
    @Option(
        names = "--name",
        paramLabel = "NAME",
        description = "How peers know it, such as tax-office-payments. Default: the team's name.")
    private @Nullable String name;

    @Option(
        names = "--inbox",
        paramLabel = "URL",
        description = "The address at which peers reach this server. Default: its public_url.")
    private @Nullable String inbox;

    @Option(names = "--mailbox", paramLabel = "URL", description = "A git mailbox that it offers.")
    private @Nullable String mailbox;

    private record NameAndAddresses(
        @Nullable String name, @Nullable String inbox, @Nullable String mailbox) {}

    Init(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      IdentityView own =
          api.put(
              path("/identity"), new NameAndAddresses(name, inbox, mailbox), IdentityView.class);
      output.result(
          own,
          () -> {
            new PeerReport(output).identity(own);
            output.commands(List.of(command("peer card --out " + own.name() + ".card")));
          });
      return 0;
    }
  }

  @Command(name = "card", description = "Print the team's card, to give to a peer.")
  static final class Card extends OfTeam {
    @Option(names = "--out", paramLabel = "FILE", description = "Write it to this file.")
    private @Nullable String file;

    @Option(names = "--wouf", description = "Print the lines that a WOUF peer needs instead.")
    private boolean wouf;

    Card(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      IdentityView own = api.get(path("/identity"), IdentityView.class);
      if (file != null) {
        String text = wouf ? own.allowedSigners() + "\n" : own.card();
        new UserFiles(invocation).replace(file, text.getBytes(UTF_8));
      }
      output.result(
          own,
          () -> {
            if (wouf) {
              new PeerReport(output).forWouf(own);
            } else if (file != null) {
              new PeerReport(output).identity(own);
            } else {
              output.exact(own.card());
              output.progress("Its fingerprint is " + own.fingerprint() + ".");
            }
          });
      return 0;
    }
  }

  @Command(
      name = "add",
      description = "Pair with a team, or replace a peer's keys. It needs approval.")
  static final class Add extends OfTeam {
    @Parameters(
        paramLabel = "FILE",
        description = "Its card; for WOUF its public key or allowed_signers. - is standard input.")
    private String file = "";

    @Option(
        names = "--fingerprint",
        required = true,
        paramLabel = "TEXT",
        description = "As the peer's lead has told you, by another way than the card came.")
    private String fingerprint = "";

    @Option(
        names = "--name",
        paramLabel = "NAME",
        description = "Of a WOUF peer, if the file lacks it.")
    private @Nullable String name;

    @Mixin private final TermsOptions terms = new TermsOptions();

    private record NewPeer(String card, String name, String fingerprint, TermsForm terms) {}

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String card = new UserFiles(invocation).text(file, 4 * PeerCard.LONGEST);
      // Read here, so that a private key which is named by mistake is never sent.
      String peer = Introduction.read(card, name).name();
      Changed changed =
          api.post(
              path("/peers"), new NewPeer(card, peer, fingerprint, terms.form()), Changed.class);
      return Waiting.report(
          invocation, team(), changed, "%s is a peer. It must add your team too.".formatted(peer));
    }
  }

  @Command(name = "list", description = "List the team's peers.")
  static final class ListPeers extends OfTeam {
    ListPeers(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      PeerList list = api.get(path("/peers"), PeerList.class);
      output.result(list, () -> new PeerReport(output).list(list));
      return 0;
    }
  }

  /** A command about one peer. */
  abstract static class OfPeer extends OfTeam {
    @Parameters(paramLabel = "PEER", description = "Its name.")
    String peer = "";

    OfPeer(Invocation invocation) {
      super(invocation);
    }

    final int print(PeerView view) {
      output.result(view, () -> new PeerReport(output).peer(view));
      return 0;
    }
  }

  @Command(name = "show", description = "Show a peer's terms and keys.")
  static final class Show extends OfPeer {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.get(path("/peers/%s", peer), PeerView.class));
    }
  }

  @Command(name = "set", description = "Change a peer's terms. Looser ones need approval.")
  static final class SetTerms extends OfPeer {
    @Mixin private final TermsOptions terms = new TermsOptions();

    SetTerms(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      if (terms.form().equals(TermsForm.UNCHANGED)) {
        throw Refusal.badInput("usage", "No term is given.", "Name one, such as --expires 90d.");
      }
      Changed changed = api.post(path("/peers/%s/terms", peer), terms.form(), Changed.class);
      return Waiting.report(
          invocation, team(), changed, "The terms with %s are set.".formatted(peer));
    }
  }

  @Command(
      name = "rotate",
      description = "Make new keys for the team, and hand them over to its peers.")
  static final class Rotate extends OfTeam {
    Rotate(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      IdentityView own = api.post(path("/identity/rotate"), Map.of(), IdentityView.class);
      output.result(
          own,
          () -> {
            new PeerReport(output).identity(own);
            output.line("");
            output.line(
                "Each active Countersign peer is sent a hand-over. A WOUF peer needs this line:");
            output.line(own.allowedSigners());
          });
      return 0;
    }
  }

  @Command(name = "revoke", description = "Revoke a peer, or one of its keys.")
  static final class Revoke extends OfPeer {
    @Option(
        names = "--key",
        paramLabel = "FINGERPRINT",
        description = "Only this key, and those that it has handed over to.")
    private @Nullable String key;

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for whoever reads the ledger later.")
    private String reason = "";

    private record Revocation(@Nullable String key, String reason) {}

    Revoke(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(
          api.post(path("/peers/%s/revoke", peer), new Revocation(key, reason), PeerView.class));
    }
  }
}
