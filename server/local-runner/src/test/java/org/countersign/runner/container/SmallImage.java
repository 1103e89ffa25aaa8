package org.countersign.runner.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.runner.contract.Podman;
import org.countersign.runner.init.InitBuild;

/** Two images of a few of this machine's programs: one with init, and a team's with nothing. */
final class SmallImage {
  static final String BOT = "localhost/small/bot:1";
  static final String TEAMS = "localhost/teams/own:1";

  private SmallImage() {}

  static RunnerSettings settings(String engine, String image) {
    return RunnerSettings.parse(
        """
        runner = container
        engine = %s
        image = %s
        team_images = localhost/teams
        cpus = 0.5
        """
            .formatted(engine, image),
        "runner.conf");
  }

  static void pack(Path folder) throws IOException, InterruptedException {
    InitBuild.to(folder.resolve("init"));
    String script =
        """
        umask 022; mkdir -p root/bin root/etc root/data
        for name in sh cat env id ls sleep touch; do
          cp /bin/$name root/bin
          ldd /bin/$name | grep -o '/[^ ]*' | xargs cp -L --parents -t root
        done
        echo image >root/etc/gitconfig; chmod 777 root/data
        tar -C root -cf teams.tar .
        install -D init root/countersign/init
        tar -C root -cf bot.tar .
        chmod a+r *.tar
        """;
    Process shell =
        new ProcessBuilder("sh", "-ec", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String complaints = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(complaints).isZero();
  }

  /** The team's has all that an image can say to get in a runner's way. */
  static void load(Path folder, Podman podman) throws IOException {
    podman.run("import", "--quiet", folder.resolve("bot.tar").toString(), BOT);
    Path context = Files.createDirectory(podman.folder.resolve("context"));
    Files.copy(folder.resolve("teams.tar"), context.resolve("teams.tar"));
    Files.writeString(
        context.resolve("Containerfile"),
        """
        FROM scratch
        ADD teams.tar /
        ENV TOOLS="/opt/team tools" HOME=/root
        USER root
        WORKDIR /data
        VOLUME /data
        ENTRYPOINT ["/bin/touch", "/workspace/entrypoint"]
        CMD ["/workspace/command"]
        HEALTHCHECK --interval=1s CMD ["/bin/touch", "/workspace/health"]
        """);
    podman.run("build", "--format=docker", "--network=none", "-t", TEAMS, context.toString());
  }
}
