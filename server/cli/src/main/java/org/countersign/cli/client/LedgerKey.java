package org.countersign.cli.client;

/** A team's verifier key in signed-note form, and the key of its commits as OpenSSH writes it. */
public record LedgerKey(String key, String commitKey) {
  public static LedgerKey of(ApiClient api, String team) {
    return api.get(ApiClient.path("/teams/%s/ledger/key", team), LedgerKey.class);
  }
}
