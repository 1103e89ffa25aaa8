package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamFile;
import org.junit.jupiter.api.Test;

/** An npm project with a dependency works with the toolchain, setup and gate that init proposes. */
class NpmProjectIT {
  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  private Ran shell(Path folder, String script) {
    return Ran.program(
        folder,
        Map.of("npm_config_cache", team.folder() + "/npm-cache"),
        List.of("sh", "-c", script));
  }

  @Test
  void fromInitToAMerge() throws IOException {
    Installation.require(shell(team.folder(), "npm --version").exit() == 0, "npm");
    Path library = team.folder().resolve("library");
    SampleTeam.write(
        library.resolve("package.json"), "{\"name\": \"double\", \"version\": \"1.0.0\"}");
    SampleTeam.write(library.resolve("index.js"), "module.exports = n => 2 * n;\n");
    shell(library, "npm pack --offline").exits(0);
    HttpServer registry =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            library,
            SimpleFileServer.OutputLevel.NONE);
    registry.start();
    try {
      String url = "http://127.0.0.1:" + registry.getAddress().getPort();
      team.push(".gitignore", "node_modules/\n")
          .push(".npmrc", "registry=" + url + "/\naudit=false\nupdate-notifier=false\n");
      team.push("package.json", "{\"name\": \"app\", \"scripts\": {\"test\": \"node test.js\"}}");
      shell(team.workingCopy(), "npm install " + url + "/double-1.0.0.tgz").exits(0);
      team.push("test.js", "console.log('doubled', require('double')(21));\n");

      String proposal =
          shell(team.workingCopy(), "'" + Installation.CHECKOUT + "/countersign' init")
              .exits(0)
              .out();
      RepositorySpec proposed =
          TeamFile.parse(proposal, "proposal", team.workingCopy()).repository(null);
      team.repository.putAll(
          Map.of(
              "toolchain",
              proposed.toolchain(),
              "setup",
              proposed.setup(),
              "gate",
              proposed.gate(),
              "network",
              proposed.network()));
      team.apply().cli("repo", "check").exits(0);
    } finally {
      registry.stop(0);
    }
    TaskView ready = team.worker("node test.js > docs/note.md").apply().run(SampleTeam.BRIEF);
    assertThat(team.approve(ready).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("doubled 42");
  }
}
