package org.countersign.acceptance;

import java.nio.file.Path;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.runner.Folders;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/**
 * What Arquillian deploys. It stands apart from the test, which also has to load in the container.
 */
final class ShippedWar {
  private ShippedWar() {}

  static WebArchive onItsDatabase() {
    Home home = new Home(Path.of(System.getProperty("arquillian.home")));
    Folders.delete(home.root());
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    Runtime.getRuntime().addShutdownHook(new Thread(postgres::stop));
    return ShrinkWrap.createFromZipFile(
        WebArchive.class, Installation.CHECKOUT.resolve("web-ui/target/countersign.war").toFile());
  }
}
