package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Confinement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Connectors in the team file: what is refused, what widens, and what a run gets. */
class ConnectorReaderTest {
  private static final String FILE =
      Samples.SMALLEST
          + """
          connectors:
            - {name: mail, url: "https://mcp.example.org/mcp/", key_secret: K, pins: {time: %s}}
            - {name: pad, command: [pad], reads: [look]}
          bots:
            - {name: coder, role: worker, harness: command, command: [w], connectors: [mail.send, pad]}
            - {name: checker, role: review, harness: command, command: [r], connectors: [mail]}
            - {name: plain, role: worker, harness: command, command: [w]}
          """
              .formatted("5e".repeat(32));
  private static final TeamSpec POLICY = Samples.parse(FILE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: mail | name: Mail_1 | lower-case
          mail.send | male.send | not among the team's connectors
          mail.send | mail.* | name alone stands for all
          [mail]} | [mail.send]} | only tools that read
          coder, role: worker | coder, role: lead | not for the lead
          command: [pad] | command: [pad], key_secret: K | runs in the sandbox
          command: [pad], | '' | needs url
          key_secret: K | reads: [x] | under pins
          key_secret: K | key_secret: K, key_header: Host | no header that can carry a key
          key_secret: K | key_header: X-Key | needs key_secret
          time: 5e | time: e | needs the digest
          https:// | https://me:pw@ | password or token
          """)
  void aFaultIsNamed(String from, String to, String message) {
    assertThatThrownBy(() -> Samples.parse(FILE.replace(from, to)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mail.send | mail | true
          mail.send | mail.send, mail.pay | true
          time: 5e | time: 6e | true
          time: 5e | other: 5e | true
          [look] | [look, tear] | true
          /mcp/ | /mcp | true
          K, | K, receives: secret, | true
          K, | K, receives: public, | false
          [look] | [] | false
          send, pad] | send, pad.look] | false
          mail.send, pad | pad | false
          """)
  void onlyWhatGivesMoreWidens(String from, String to, boolean widens) {
    assertThat(Widening.between(POLICY, Samples.parse(FILE.replace(from, to))).isEmpty())
        .isNotEqualTo(widens);
  }

  @Test
  void aNewConnectorWidensAndALostPinDoesNot() {
    TeamSpec unpinned = Samples.parse(FILE.replaceFirst(", pins: .*?}", ""));
    assertThat(Widening.between(POLICY, unpinned)).isEmpty();
    assertThat(Widening.between(unpinned, POLICY)).hasSize(1);
    assertThat(
            Widening.between(
                POLICY, Samples.parse(FILE.replace("bots:", "  - {name: b, command: [b]}\nbots:"))))
        .hasSize(1);
  }

  @Test
  void aTeamWithoutAnyKeepsItsDigest() {
    assertThat(Json.write(Samples.parse(Samples.FULL))).doesNotContain("connectors");
    assertThat(Json.read(Json.write(POLICY), TeamSpec.class)).isEqualTo(POLICY);
    assertThat(POLICY.providerSecrets()).containsExactly("K");
    assertThat(Destinations.of(POLICY)).contains("mcp.example.org:443");
  }

  @Test
  void aBotHasOnlyWhatItNames() {
    assertThat(given(FILE, "plain", DataClass.INTERNAL).connectors()).isEmpty();
    GivenConnector mail = given(FILE, "coder", DataClass.INTERNAL).connectors().getFirst();
    assertThat(mail.gives("send", ToolState.ACTS)).isTrue();
    assertThat(mail.gives("time", ToolState.READS)).isFalse();
    GivenConnector judges = given(FILE, "checker", DataClass.INTERNAL).connectors().getFirst();
    assertThat(ToolState.values())
        .filteredOn(state -> judges.gives("time", state))
        .containsExactly(ToolState.READS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                | ''                                          | CONFIDENTIAL | pad
          receives: secret, | ''                                          | CONFIDENTIAL | mail pad
          receives: secret, | 'host_classes: {mcp.example.org: internal}' | CONFIDENTIAL | pad
          ''                | 'host_classes: {mcp.example.org: secret}'   | SECRET       | mail pad
          ''                | 'ceiling: {network: [repo.example.org]}'    | PUBLIC       | pad
          ''                | 'ceiling: {network: [mcp.example.org]}'     | PUBLIC       | mail pad
          ''                | 'ceiling: {profile: exclusive, read: [a]}'  | PUBLIC       | ''
          """)
  void dataClassesAndCeilingsWithhold(String key, String line, DataClass work, String left) {
    Confinement sandbox = given(FILE.replace("K,", "K, " + key) + line, "coder", work);

    assertThat(
            sandbox.connectors().stream()
                .map(GivenConnector::name)
                .collect(Collectors.joining(" ")))
        .isEqualTo(left);
    assertThat(sandbox.withheld()).hasSize(2 - sandbox.connectors().size());
  }

  @Test
  void underAGrantTheOwnerSaysWhatAConnectorMayReceive() {
    String file = FILE.replace("K,", "K, receives: secret,");
    String ruled = file + "host_classes: {mcp.example.org: secret}";

    assertThat(given(file, "coder", DataClass.CONFIDENTIAL, true).connectors())
        .extracting(GivenConnector::name)
        .containsExactly("pad");
    assertThat(given(file, "coder", DataClass.INTERNAL, true).connectors()).hasSize(2);
    assertThat(given(ruled, "coder", DataClass.CONFIDENTIAL, true).connectors()).hasSize(2);
  }

  private static Confinement given(String file, String name, DataClass work) {
    return given(file, name, work, false);
  }

  private static Confinement given(String file, String name, DataClass work, boolean granted) {
    TeamSpec policy = Samples.parse(file);
    BotSpec bot = policy.bot(name);
    Ceilings ceilings = Ceilings.NONE.and(Ceilings.Owner.TEAM, policy.ceiling());
    return new BotConnectors(policy, ceilings, work, granted)
        .addTo(ceilings.ofBot(bot.sandboxOrDefault(), List.of(), false), bot);
  }
}
