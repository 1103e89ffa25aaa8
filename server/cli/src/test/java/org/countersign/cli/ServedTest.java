package org.countersign.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of commands whose home has a fake server. */
public abstract class ServedTest {
  protected Cli cli;
  protected FakeServer server;

  @BeforeEach
  void startServer(@TempDir Path folder) throws IOException {
    cli = new Cli(folder.toRealPath());
    server = new FakeServer().serving(cli);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }
}
