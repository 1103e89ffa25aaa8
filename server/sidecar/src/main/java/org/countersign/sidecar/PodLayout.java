package org.countersign.sidecar;

/** What the pod's blueprint and its sidecar agree on. */
public final class PodLayout {
  /** Written by the sidecar, and read-only for the bot. */
  public static final String SHARED = "/countersign/runner";

  public static final String INIT = SHARED + "/init";
  public static final String STANDARD_INPUT = SHARED + "/input";

  /** On the pod's loopback. The sidecar takes one connection there, before any bot runs. */
  public static final int INIT_PORT = 31279;

  /** These are in the sidecar's container alone. */
  public static final String TOKEN_FOLDER = "/countersign/token";

  public static final String TOKEN = "token";
  public static final String PREPARE = "/countersign/prepare";

  /** Holds the run's mounts, each under its number, and what it has printed. */
  public static final String FILES = "/countersign/files";

  private PodLayout() {}
}
