package org.countersign.gateway;

import java.io.IOException;

/** The answer to a model call, from the provider or kept from an earlier request. */
interface Delivery {
  void relayTo(Client client) throws IOException, Declined;
}
