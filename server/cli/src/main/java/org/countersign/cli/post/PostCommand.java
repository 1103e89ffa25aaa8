package org.countersign.cli.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.file.SentFiles;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.post.CarriedFile;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.PostRequests;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subcommand of {@code envelope} that is a route of the outbox. */
public abstract class PostCommand implements Callable<Integer> {
  /** A long mailbox takes a while. */
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  PostCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  abstract int run(ApiClient api, String team, Output output);

  @Override
  public final Integer call() {
    ApiClient api = ApiClient.of(invocation);
    return run(api.withTimeout(PATIENCE), team.resolve(api), invocation.output());
  }

  static String path(String team, String below) {
    return ApiClient.path("/teams/%s/outbox", team) + below;
  }

  @Command(name = "outbox", description = "Show what the team has sent, and what it has refused.")
  public static final class Outbox extends PostCommand {
    Outbox(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      OutboxView view = api.get(path(team, ""), OutboxView.class);
      output.result(view, () -> PostReport.outbox(output, view, api.publicUrl()));
      return 0;
    }
  }

  @Command(name = "pull", description = "Pull the mailboxes and send what waits, now.")
  public static final class Pull extends PostCommand {
    @Parameters(paramLabel = "PEER", arity = "0..1", description = "Without one, all peers.")
    private @Nullable String peer;

    Pull(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      Pulled pulled = api.post(path(team, "/pull"), new PostRequests.PullMail(peer), Pulled.class);
      output.result(pulled, () -> PostReport.pulled(output, pulled));
      return pulled.peers().stream()
              .allMatch(each -> each.problem() == null && each.arrived().refused() == 0)
          ? 0
          : 1;
    }
  }

  @Command(
      name = "export",
      description = "Write what is outstanding for a peer into a file to carry.")
  public static final class Export extends PostCommand {
    @Parameters(paramLabel = "PEER", description = "The peer's name.")
    private String peer = "";

    @Option(
        names = "--out",
        required = true,
        paramLabel = "FILE",
        description = "Required. The file to write.")
    private String out = "";

    @Option(names = "--again", description = "For a WOUF peer: also what has been exported before.")
    private boolean again;

    Export(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      CarriedFile file =
          api.post(
              path(team, "/export"), new PostRequests.ExportMail(peer, again), CarriedFile.class);
      if (file.envelopes() > 0) {
        new UserFiles(invocation).replace(out, file.text().getBytes(UTF_8));
      }
      output.result(
          Map.of("peer", file.peer(), "envelopes", file.envelopes(), "more", file.more()),
          () -> PostReport.exported(output, file, out));
      return 0;
    }
  }

  @Command(name = "import", description = "Take in a file of envelopes that a peer has exported.")
  public static final class Import extends PostCommand {
    @Parameters(paramLabel = "FILE", description = "One envelope a line.")
    private String file = "";

    Import(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      Tally tally =
          new SentFiles(invocation, api, team)
              .use(
                  List.of(file),
                  name -> name,
                  sent -> api.post(path(team, "/import"), sent.getFirst(), Tally.class));
      output.result(tally, () -> PostReport.tally(output, file, tally));
      return tally.refused() == 0 ? 0 : 1;
    }
  }

  @Command(name = "resume", description = "Follow a peer's stopped mailbox again, as it is now.")
  public static final class Resume extends PostCommand {
    @Parameters(paramLabel = "PEER", description = "The peer's name.")
    private String peer = "";

    Resume(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      OutboxView view =
          api.post(path(team, "/resume"), new PostRequests.ResumeMailbox(peer), OutboxView.class);
      output.result(view, () -> output.line("The mailbox is followed again."));
      return 0;
    }
  }

  @Command(name = "withdraw", description = "Give up an envelope that has not left.")
  public static final class Withdraw extends PostCommand {
    @Parameters(paramLabel = "ID", description = "Such as E-7.")
    private String id = "";

    Withdraw(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(ApiClient api, String team, Output output) {
      OutboxView view =
          api.post(
              path(team, "/withdraw"), new PostRequests.WithdrawEnvelope(id), OutboxView.class);
      output.result(view, () -> output.line("The envelope is withdrawn."));
      return 0;
    }
  }
}
