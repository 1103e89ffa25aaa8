package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressRules;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class DoorTest {
  @TempDir Path temporary;
  private Gateway gateway;

  @BeforeEach
  void start() {
    gateway = new Gateway(new Uplink(CompanyNetwork.NONE, _ -> List.of()), temporary);
  }

  @AfterEach
  void close() {
    gateway.close();
  }

  @Test
  void theFolderIsPrivateMadeOnFirstUseAndRemoved() throws Exception {
    assertThat(temporary).isEmptyDirectory();
    Path socket = open().socket();
    assertThat(mode(socket)).isEqualTo("rw-rw-rw-");
    assertThat(mode(socket.getParent())).isEqualTo("rwx------");
    gateway.close();
    assertThat(temporary).isEmptyDirectory();
    assertThatThrownBy(this::open).isInstanceOf(Refusal.class);
  }

  @Test
  void onlyAbandonedFoldersAreSwept() throws Exception {
    Path abandoned = folderWithLock("countersign-gateway-1");
    Path alive = folderWithLock("countersign-gateway-2");
    Path linked = folderWithLock("elsewhere");
    Files.createSymbolicLink(temporary.resolve("countersign-gateway-3"), linked);
    try (FileChannel lock = FileChannel.open(alive.resolve("lock"), StandardOpenOption.WRITE)) {
      lock.lock();
      open();
    }
    assertThat(abandoned).doesNotExist();
    assertThat(alive).isNotEmptyDirectory();
    assertThat(linked).isNotEmptyDirectory();
  }

  @Test
  void closingCutsBothEndsOfThisRunsTunnelsAlone() throws Exception {
    CompletableFuture<String> siteSawEnd = new CompletableFuture<>();
    try (Site site = new Site((_, peer) -> siteSawEnd.complete(peer.rest()))) {
      String connect = "CONNECT " + site.address() + " HTTP/1.1\r\n\r\n";
      Door door = open(site.address());
      Door other = open();
      try (Peer bot = Peer.at(door)) {
        bot.send(connect);
        assertThat(bot.readMessage()).startsWith("HTTP/1.1 200");
        door.close();
        assertThat(bot.rest()).isEmpty();
      }
      assertThat(siteSawEnd.get()).isEmpty();
      assertThat(door.socket()).doesNotExist();
      assertThat(Peer.ask(other, connect)).startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void aRunsConnectionsAreCapped() throws Exception {
    Door door = open();
    List<Peer> held = new ArrayList<>();
    try {
      for (int i = 0; i <= Door.MOST_CONNECTIONS; i++) {
        held.add(Peer.at(door));
      }
      assertThat(held.getLast().rest()).startsWith("HTTP/1.1 503");
      assertThat(Peer.ask(open(), "GET / HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 403");
    } finally {
      for (Peer peer : held) {
        peer.close();
      }
    }
  }

  private Door open(String... hosts) {
    return gateway.open(
        new RunAccess(EgressRules.of(List.of(hosts), true), null),
        new RecordedEvents(),
        _ -> Ruling.ALLOWED);
  }

  private Path folderWithLock(String name) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve(name));
    Files.createFile(folder.resolve("lock"));
    return folder;
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
