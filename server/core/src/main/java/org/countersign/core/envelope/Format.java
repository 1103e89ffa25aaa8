package org.countersign.core.envelope;

import java.util.List;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.signature.SshKey;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How one dialect spells an envelope in JSON. */
sealed interface Format permits WoufFormat, CountersignFormat {
  static Format of(Dialect dialect) {
    return switch (dialect) {
      case WOUF -> new WoufFormat();
      case COUNTERSIGN -> new CountersignFormat();
    };
  }

  /** Every member but the signature. */
  ObjectNode write(Envelope envelope, SshKey signer, @Nullable AgeRecipient recipient);

  /** The signed envelope on one line. */
  String line(ObjectNode signed);

  /** Makes the checks that come before the signature's. */
  Header header(Members members);

  Body body(Members members, Header header, List<AgeIdentity> identities);
}
