package org.countersign.core.imports;

import org.countersign.core.Refusal;
import org.countersign.core.peer.Introduction;
import org.countersign.core.peer.PeerCard;

/** Turns each peer whose key WOUF trusted into a request to pair. */
record WoufPeers(Plan plan, Values config) {
  void read(String trustFile, String trusted) {
    Item listed = config.item("federation.peers");
    for (String name : WoufSettings.words(config.text("federation.peers"))) {
      try {
        Piece peering =
            new Piece.Peering(
                PeerCard.checkedName(config.text("federation.name")),
                Introduction.read(trusted, name));
        if (plan.add(new Item(trustFile, name), peering)) {
          plan.took(listed, peering.word());
          plan.took(config.item("federation.name"), peering.word());
        } else {
          plan.skip(listed, Why.ALREADY);
          plan.skip(config.item("federation.name"), Why.ALREADY);
        }
      } catch (Refusal refusal) {
        plan.skip(
            listed,
            trusted.isBlank()
                ? "The peers' keys are not among the files. Pair with each under Federation."
                : Plan.unfit(refusal));
      }
    }
    if (!trustFile.isEmpty()) {
      plan.keep(Item.whole(trustFile), trusted);
    }
    config.skip(
        "federation\\.signing_key",
        "The team gets a key of its own. Give its peers the new public key.");
    config.skip(
        "federation\\.mailbox",
        "A person names a peer's mailbox and its credential, in the peer's terms.");
  }
}
