package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's token stands for. It is stored wrapped, so that the database's owner cannot lead a
 * pod to another server or another run.
 *
 * @param address of the server that answers for the pod
 * @param run with its organisation, and none while the pod is warm
 */
record Mooring(String address, int port, @Nullable UUID organisation, @Nullable UUID run) {
  static Optional<Mooring> of(Tx tx, WrappingKeys keys, String tokenHash) {
    return tx.first(
            "select key_id, wrapped from directory.berth where token_hash = ?",
            row -> new Wrapped(row.getString(1), row.getBytes(2)),
            tokenHash)
        .map(wrapped ->
            Json.read(
                new String(keys.unwrap(KeyPurpose.PROVIDER, wrapped, context(tokenHash)), UTF_8),
                Mooring.class));
  }

  Wrapped wrap(WrappingKeys keys, String tokenHash) {
    return keys.wrap(KeyPurpose.PROVIDER, Json.write(this).getBytes(UTF_8), context(tokenHash));
  }

  InetSocketAddress server() {
    return new InetSocketAddress(InetAddress.ofLiteral(address), port);
  }

  private static String context(String tokenHash) {
    return "berth/" + tokenHash;
  }
}
