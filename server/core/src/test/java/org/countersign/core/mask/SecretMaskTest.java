package org.countersign.core.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretMaskTest {
  private static final String PLUM = "plum-7741-river";
  private static final String MASKED = "[secret KEY]";
  private static final long SEED = 20_261_225;

  @Test
  void aSecretIsMaskedWhereverAWriteCutsIt() {
    String line = "the key " + PLUM + " is set\n";
    for (int cut = 0; cut <= line.length(); cut++) {
      MaskedStream stream = mask(PLUM).stream();
      assertThat(next(stream, line.substring(0, cut)) + next(stream, line.substring(cut)))
          .isEqualTo("the key [secret KEY] is set\n");
    }
  }

  @Test
  void aSecretIsMaskedWhereverALineCutsIt() {
    for (int cut = 1; cut < PLUM.length(); cut++) {
      String first = PLUM.substring(0, cut) + "\r\n";
      String second = "    " + PLUM.substring(cut) + "\n";
      assertThat(mask(PLUM).in(first + second)).isEqualTo(MASKED + "\n");
      MaskedStream stream = mask(PLUM).stream();
      assertThat(next(stream, first) + next(stream, second))
          .isEqualTo((cut <= 3 ? first : "") + MASKED + "\n");
    }
  }

  @Test
  void onlyWhatMayBeginASecretWaitsAndNoOrdinaryLineDoes() {
    MaskedStream stream = mask(PLUM).stream();
    assertThat(next(stream, "Starting up\n")).isEqualTo("Starting up\n");
    assertThat(next(stream, "é 51")).isEqualTo("é 51");
    assertThat(next(stream, " a plum")).isEqualTo(" a ");
    assertThat(next(stream, "ber\n" + PLUM)).isEqualTo("plumber\n" + MASKED);
    assertThat(next(stream, " plum" + " ".repeat(300))).hasSize(305);
    assertThat(next(stream, "plum-7")).isEmpty();
    assertThat(stream.last(new byte[0])).asString(UTF_8).isEqualTo("plum-7");
  }

  @Test
  void theLinesOfASecretAreMaskedButNotItsBrackets() {
    String secret = "{\n  \"k\": \"pear-5520-stone\"\n}";
    SecretMask mask = mask(secret);
    assertThat(mask.in("result {ok}\n{\n}\n\"k\": 1")).isEqualTo("result {ok}\n{\n}\n\"k\": 1");
    assertThat(mask.in(List.of(secret, "\"k\": \"pear-5520-stone\"", "pear-5520-stone")))
        .containsOnly(MASKED);
  }

  @Test
  void whatAllPrivateKeysShareIsNoSecret() {
    String head =
        """
        -----BEGIN OPENSSH PRIVATE KEY-----
        b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW
        """;
    String end = "\n-----END OPENSSH PRIVATE KEY-----\n";
    String key = head + "bWFkZSB1cCBmb3IgYSB0ZXN0\nAQID" + end;
    SecretMask mask = mask(key);
    assertThat(mask.in(head + "another" + end)).isEqualTo(head + "another" + end);
    assertThat(mask.in(key)).isEqualTo("-----BEGIN OPENSSH PRIVATE KEY-----\n" + MASKED + end);
    assertThat(mask.in("2: bWFkZSB1cCBmb3IgYSB0ZXN0")).isEqualTo("2: " + MASKED);
    assertThat(mask.in(Base64.getMimeEncoder().encodeToString(key.getBytes(UTF_8))))
        .contains(MASKED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deploy-user:" + PLUM, PLUM + ":x-oauth-basic", PLUM + ":"})
  void theTokenOfACredentialIsMaskedAndItsUserIsNot(String credential) {
    assertThat(mask(credential).in("deploy-user x-oauth-basic " + PLUM))
        .isEqualTo("deploy-user x-oauth-basic " + MASKED);
  }

  @Test
  void ordinaryTextAndShortValuesAreLeftAlone() {
    String text = "none of plum, 7741, river or plum-7741-rival; größer 🙂\n";
    assertThat(mask(PLUM).in(text)).isEqualTo(text);
    assertThat(mask("none").in(text)).isEqualTo(text);
    assertThat(SecretMask.NONE.in(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a%2Fb%2Bc%20d~%22%C3%A9%3D1",
        "a%2fb%2bc%20d~%22%c3%a9%3d1",
        "a/b%2Bc%20d~%22%C3%A9%3D1",
        "a%2Fb%2Bc+d%7E%22%C3%A9%3D1",
        "%61%2F%62%2B%63%20%64%7E%22%C3%A9%3D%31",
        "a/b+c d~\\\"é=1",
        "a\\/b+c d~\\\"é=1",
        "612F622B6320647E22C3A93D31",
        "61 2f 62 2b 63 20 64 7e\n 22 c3 a9 3d 31"
      })
  void urlsJsonAndHexAreMasked(String spelling) {
    assertThat(mask("a/b+c d~\"é=1").in("<" + spelling + ">")).isEqualTo("<" + MASKED + ">");
  }

  @Test
  void secretsThatOverlapLeaveNothingBetweenThem() {
    SecretMask mask =
        new SecretMask(
            List.of(
                Map.entry("A", PLUM),
                Map.entry("B", "7741-river-bank"),
                Map.entry("C", "a-" + PLUM + "-delta")));
    assertThat(mask.in(PLUM + "-bank, a-" + PLUM + "-delta, a-" + PLUM + "-del"))
        .isEqualTo("[secret B], [secret C], a-[secret A]-del");
  }

  @Test
  void aSecretIsCountedInABinaryFileAtAnyPlace() throws IOException {
    byte[] noise = new byte[20_000];
    new Random(SEED).nextBytes(noise);
    assertThat(mask(PLUM).count(new ByteArrayInputStream(noise))).isEmpty();
    for (var charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      byte[] secret = PLUM.getBytes(charset);
      for (int at = 8150; at < 8200; at++) {
        byte[] file = noise.clone();
        System.arraycopy(secret, 0, file, at, secret.length);
        assertThat(mask(PLUM).count(new ByteArrayInputStream(file))).isEqualTo(Map.of("KEY", 1L));
      }
    }
  }

  /** Base64 may keep a character or two on each side, which the secret shares with its context. */
  @Test
  void anySpellingOfAnySecretIsMaskedHoweverItIsSplit() {
    Random random = new Random(SEED);
    for (int round = 0; round < 3000; round++) {
      String secret = text(random, "abAB01-_/+?>~%", 8 + random.nextInt(80));
      String spelling = spell(secret, random);
      String before = text(random, "xyz .,é\n", random.nextInt(30)) + "<";
      String after = ">" + text(random, "xyz .,é\n", random.nextInt(30));
      byte[] bytes = (before + spelling + after).getBytes(UTF_8);
      SecretMask mask = mask(secret);
      String whole = new String(mask.in(bytes), UTF_8);
      String context = "round %d: %s as %s".formatted(round, secret, spelling);
      assertThat(whole).as(context).startsWith(before).endsWith(after);
      assertThat(whole.substring(before.length(), whole.length() - after.length()))
          .as(context)
          .matches("(?s).{0,3}\\[secret KEY].{0,8}");

      MaskedStream stream = mask.stream();
      ByteArrayOutputStream passed = new ByteArrayOutputStream();
      for (int at = 0; at < bytes.length; ) {
        int end = Math.min(bytes.length, at + random.nextInt(1 << random.nextInt(7)));
        passed.writeBytes(stream.next(Arrays.copyOfRange(bytes, at, end)));
        at = end;
      }
      passed.writeBytes(stream.last(new byte[0]));
      assertThat(passed.toString(UTF_8)).as(context).isEqualTo(whole);
    }
  }

  @Test
  void aSecretThatRepeatsItselfIsMaskedByteByByte() {
    MaskedStream stream = mask("abababab").stream();
    StringBuilder passed = new StringBuilder();
    "x aababababababa.".chars().forEach(c -> passed.append(next(stream, Character.toString(c))));
    assertThat(passed).hasToString("x a" + MASKED + "a.");
  }

  private static String spell(String secret, Random random) {
    byte[] bytes = secret.getBytes(UTF_8);
    byte[] framed =
        ("\377".repeat(random.nextInt(3)) + secret + "\n".repeat(random.nextInt(3)))
            .getBytes(ISO_8859_1);
    return switch (random.nextInt(8)) {
      case 0 -> secret;
      case 1 -> secret.toUpperCase(Locale.ROOT);
      case 2 -> Base64.getEncoder().encodeToString(framed);
      case 3 -> Base64.getUrlEncoder().withoutPadding().encodeToString(framed);
      case 4 -> Base64.getMimeEncoder(16, new byte[] {'\n'}).encodeToString(framed);
      case 5 -> HexFormat.of().formatHex(bytes);
      case 6 -> HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes);
      default -> URLEncoder.encode(secret, UTF_8);
    };
  }

  private static String text(Random random, String alphabet, int length) {
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }

  private static SecretMask mask(String secret) {
    return new SecretMask(List.of(Map.entry("KEY", secret)));
  }

  private static String next(MaskedStream stream, String text) {
    return new String(stream.next(text.getBytes(UTF_8)), UTF_8);
  }
}
