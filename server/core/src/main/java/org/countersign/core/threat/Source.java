package org.countersign.core.threat;

import org.countersign.core.Named;

/** A publisher, and the address below which its files lie. A mirror has the same files. */
public enum Source implements Named {
  KEV("https://www.cisa.gov/sites/default/files/feeds"),
  EPSS("https://epss.empiricalsecurity.com"),
  NVD("https://services.nvd.nist.gov/rest/json"),
  CVE("https://raw.githubusercontent.com/CVEProject/cvelistV5/main"),
  OSV("https://storage.googleapis.com/osv-vulnerabilities"),
  OWASP(
      "https://raw.githubusercontent.com/OWASP/www-project-top-10-for-large-language-model-applications/main");

  private final String address;

  Source(String address) {
    this.address = address;
  }

  public String address() {
    return address;
  }
}
