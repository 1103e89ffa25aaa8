package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.sh;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.countersign.core.CommitId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server in the C locale, without root's right to read anything, under a meddling git setup. */
class AmbientTest {
  @TempDir Path dir;

  @Test
  void nothingOfTheMachineChangesTheResult() {
    sh(
        dir,
        """
        git init -q -b main repo; cd repo; echo 1 > Größe.txt; ln -s Größe.txt link; git add .; git commit -qm 1; cd ..
        mkdir -p home/hooks; printf '#!/bin/sh\\nexit 1\\n' > home/hooks/pre-receive; chmod +x home/hooks/*
        printf '[core]\\nautocrlf=true\\nhooksPath=%s/home/hooks\\n[receive]\\ndenyCurrentBranch=refuse\\n' $PWD > home/.gitconfig
        """);
    sh(
        dir,
        """
        [ $(id -u) != 0 ] || drop='setpriv --bounding-set=-dac_override,-dac_read_search'
        HOME=$PWD/home $drop '%s/bin/java' -XX:TieredStopAtLevel=1 -Duser.home=$PWD/home -cp '%s' %s $PWD
        """
            .formatted(
                System.getProperty("java.home"),
                System.getProperty("java.class.path"),
                AmbientTest.class.getName()));

    assertThat(sh(dir, "cd repo; git status --porcelain; cat Größe.txt locked/Ä; ls -A ../home"))
        .isEqualTo("2\n3\n.gitconfig\nhooks");
  }

  public static void main(String[] args) {
    Path dir = Path.of(args[0]);
    try (Clone clone =
        new Clones(dir.resolve("cache"))
            .open(Fixture.TEAM, "app", new Remote(dir + "/repo", null, null))) {
      CommitId base = clone.fetch(null).commit();
      Path folder = dir.resolve("workspace");
      clone.checkout(base, base, folder);
      sh(
          folder,
          "echo 2 > link; mkdir locked; echo 3 > locked/Ä; chmod 0 Größe.txt locked/Ä locked .; ! ls .");
      CommitId head =
          clone.commit(
              clone.collect(folder, base, base, Set.of(), 99),
              List.of(base),
              Fixture.BY,
              "2",
              _ -> Fixture.SIGNATURE);
      assertThat(clone.push(head, "main", base)).isEqualTo(new PushResult.Pushed());
    }
  }
}
