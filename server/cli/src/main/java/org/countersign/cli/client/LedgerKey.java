package org.countersign.cli.client;

/** A team's verifier key, in signed-note form. */
public record LedgerKey(String key) {
  public static LedgerKey of(ApiClient api, String team) {
    return api.get(ApiClient.path("/teams/%s/ledger/key", team), LedgerKey.class);
  }
}
