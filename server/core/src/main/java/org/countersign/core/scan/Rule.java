package org.countersign.core.scan;

import org.countersign.core.Named;

/** What the scanner looks for. A rule's word is its id, which never changes once released. */
public enum Rule implements Named {
  ANTHROPIC_KEY(Kind.TOKEN, "An Anthropic key or token."),
  AWS_ACCESS_KEY(Kind.TOKEN, "An AWS access key id."),
  AZURE_KEY(Kind.TOKEN, "The key in an Azure connection string."),
  COUNTERSIGN_TOKEN(Kind.TOKEN, "A Countersign API token or sign-in code."),
  DIGITALOCEAN_TOKEN(Kind.TOKEN, "A DigitalOcean token."),
  DOCKER_TOKEN(Kind.TOKEN, "A Docker Hub token."),
  GITHUB_TOKEN(Kind.TOKEN, "A GitHub token."),
  GITLAB_TOKEN(Kind.TOKEN, "A GitLab token."),
  GOOGLE_KEY(Kind.TOKEN, "A Google API key, client secret or access token."),
  HUGGINGFACE_TOKEN(Kind.TOKEN, "A Hugging Face token."),
  NPM_TOKEN(Kind.TOKEN, "An npm token."),
  OPENAI_KEY(Kind.TOKEN, "An OpenAI key."),
  PYPI_TOKEN(Kind.TOKEN, "A PyPI token."),
  SENDGRID_KEY(Kind.TOKEN, "A SendGrid key."),
  SHOPIFY_TOKEN(Kind.TOKEN, "A Shopify token."),
  SLACK_TOKEN(Kind.TOKEN, "A Slack token or webhook."),
  STRIPE_KEY(Kind.TOKEN, "A Stripe secret key."),
  VAULT_TOKEN(Kind.TOKEN, "A Vault token."),
  WEBHOOK_SECRET(Kind.TOKEN, "The secret that webhooks are signed with."),
  PRIVATE_KEY(Kind.TOKEN, "A private key."),
  JWT(Kind.TOKEN, "A signed JSON Web Token."),
  PASSWORD_ASSIGNMENT(Kind.CREDENTIAL, "A literal value for a password."),
  SECRET_ASSIGNMENT(Kind.CREDENTIAL, "A random value for a secret, token or key."),
  AUTHORIZATION_HEADER(Kind.CREDENTIAL, "Bearer or Basic credentials."),
  URI_PASSWORD(Kind.CREDENTIAL, "A password in the URI of a database or another service."),
  KUBERNETES_SECRET(Kind.CREDENTIAL, "A value in a Kubernetes Secret."),
  HIGH_ENTROPY(Kind.GUESS, "A value that looks random."),
  IBAN(Kind.DATA, "An IBAN with a valid checksum."),
  CARD_NUMBER(Kind.DATA, "A payment card number with a valid checksum."),
  AHV_NUMBER(Kind.DATA, "A Swiss social security number with a valid checksum."),
  HOME_PATH(Kind.DATA, "A path in someone's home folder."),
  MACHINE_DATA(Kind.DATA, "A private address, hardware address or temporary folder."),
  CSV_FORMULA(Kind.DATA, "A cell that a spreadsheet would run as a formula."),
  BIDI_CONTROL(Kind.DATA, "A character that reorders the text on the screen."),
  INVISIBLE_CHARACTER(Kind.DATA, "A character that a model reads and a person does not see."),
  INSTRUCTION_OVERRIDE(Kind.INSTRUCTION, "Text that tells a bot to drop what it was told."),
  ROLE_CHANGE(Kind.INSTRUCTION, "Text that gives a bot another role."),
  AUTHORITY_CLAIM(Kind.INSTRUCTION, "Text that claims a higher authority."),
  UNREADABLE(Kind.DATA, "This could not be read, so it may hold anything.");

  /** The first three are ever vaguer accounts of a secret, and the most exact one is reported. */
  enum Kind {
    TOKEN,
    CREDENTIAL,
    GUESS,
    DATA,
    INSTRUCTION
  }

  final Kind kind;
  private final String description;

  Rule(Kind kind, String description) {
    this.kind = kind;
    this.description = description;
  }

  /** Whether it finds words aimed at a bot. Unlike a secret, a person may be shown those. */
  public boolean findsInstructions() {
    return kind == Kind.INSTRUCTION;
  }

  public String description() {
    return description;
  }

  /** Whether it finds a key or token by its shape. */
  public boolean isToken() {
    return kind == Kind.TOKEN;
  }

  /** Whether it finds a token, or a password or key by what stands around it. */
  public boolean isCredential() {
    return isToken() || kind == Kind.CREDENTIAL;
  }
}
