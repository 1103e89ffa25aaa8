package org.countersign.core.imports;

import org.countersign.core.Refusal;
import org.countersign.core.peer.Introduction;
import org.countersign.core.peer.PeerCard;

/** Turns each peer whose key WOUF trusted into a request to pair. */
record WoufPeers(Plan plan, Values config, Sources sources) {
  void read(String trustFile) {
    String trusted = sources.text(trustFile);
    Item listed = config.item("federation.peers");
    for (String name : WoufSettings.words(config.text("federation.peers"))) {
      try {
        String counter = Sources.folderOf(trustFile) + name + "/sent-seq";
        String sent = sources.text(counter).strip();
        boolean counted = sent.matches("[0-9]{1,15}");
        Piece peering =
            new Piece.Peering(
                PeerCard.checkedName(config.text("federation.name")),
                Introduction.read(trusted, name),
                counted ? Long.parseLong(sent) : 0);
        if (plan.add(new Item(trustFile, name), peering)) {
          plan.took(listed, peering.word());
          if (counted) {
            plan.took(Item.whole(counter), peering.word());
          }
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
    for (String path : sources.paths()) {
      if (path.matches("(.*/)?federation/[^/]+/applied\\.txt")) {
        plan.skip(
            Item.whole(path),
            "An envelope that WOUF has applied can be held here again until it expires. Decline those whose ids this file lists.");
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
