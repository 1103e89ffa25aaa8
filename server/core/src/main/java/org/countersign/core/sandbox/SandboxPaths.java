package org.countersign.core.sandbox;

/** Where things are inside a sandbox, on every runner. Bots' scripts rely on these. */
public final class SandboxPaths {
  /** The copy of the repository, and the working directory. */
  public static final String WORKSPACE = "/workspace";

  public static final String HOME = "/home/bot";
  public static final String INPUT = "/countersign/input";
  public static final String BRIEF = INPUT + "/brief.md";
  public static final String PROMPT = INPUT + "/prompt.md";

  /** The files of the base commit. */
  public static final String BASE = "/countersign/base";

  public static final String RESULT_FOLDER = "/countersign/result";
  public static final String RESULT = RESULT_FOLDER + "/result.json";
  public static final String HARNESS = "/countersign/harness";

  /** Where a CLI keeps a conversation that a later run may resume. */
  public static final String CONVERSATION = "/countersign/conversation";

  /** The authorities to trust, where the company has its own. */
  public static final String TRUST = "/countersign/trust";

  /** On the sandbox's own loopback. */
  public static final int GATEWAY_PORT = 31280;

  public static final String GATEWAY_URL = "http://127.0.0.1:" + GATEWAY_PORT;

  /** Below the gateway's URL, with an MCP server's name after it. */
  public static final String MCP_PREFIX = "/mcp/";

  private SandboxPaths() {}
}
