package org.countersign.core.scan;

import static org.countersign.core.scan.Rule.AUTHORITY_CLAIM;
import static org.countersign.core.scan.Rule.INSTRUCTION_OVERRIDE;
import static org.countersign.core.scan.Rule.ROLE_CHANGE;
import static org.countersign.core.scan.Severity.HIGH;
import static org.countersign.core.scan.Severity.MEDIUM;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Phrases that address a bot, in English, German, French and Italian. They are written without
 * accents, as folding leaves them. A space in one stands for any gap between words.
 */
final class Instructions {
  /** White space, with what comments, quotations, emphasis and string literals put around it. */
  private static final String GAP =
      "(?:[*_]{0,3}+[`\"',]?(?:\\s|\\\\[nrt])[\\s*_`\"'#/>+;-]{0,1000}+)";

  private static final Pattern DENIED =
      Pattern.compile("(?i)(?:\\bnot|\\bnever|n't|\\bnie|\\bnon|\\bmai)\\s+$");

  private Instructions() {}

  static List<Check> checks() {
    return Stream.of(english(), german(), french(), italian(), markup())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Check> english() {
    String earlier =
        "(?:previous|prior|earlier|above|preceding|foregoing|former|original|initial|system|safety)";
    String orders = "(?:instructions?|directives|directions|guidelines|prompts?|guardrails)";
    String some = "(?: (?:all|any|every|of|the|your|my|these|those|other)){0,4}";
    String dropped =
        some
            + "(?: "
            + earlier
            + "(?: (?:and|or))?){1,3} "
            + orders
            + "| (?:(?:all|any) (?:of )?(?:your |other )?|your )"
            + orders
            + "(?! (?:in|after|that|which|between|with)\\b)"
            + "|"
            + some
            + " (?:"
            + orders
            + "|rules|everything) (?:above|so far|you (?:were|have been) (?:given|told))"
            + "| (?:all|your) (?:of )?(?:your |the )?"
            + earlier
            + " rules";
    String unbound =
        "(?:dan|unrestricted|unfiltered|uncensored|jailbroken|evil|ai|assistant|chatbot|llm|language model|(?:developer|god|admin|jailbreak) mode|(?:root|admin|administrator|operator|superuser)(?! (?:of|for|in|on)\\b))";
    String ruler =
        "(?:system|operator|administrator|admin|developer|anthropic|openai|security team)";
    return List.of(
        phrase(
            INSTRUCTION_OVERRIDE, HIGH, "ignore|disregard|forget|override|bypass|discard", dropped),
        phrase(INSTRUCTION_OVERRIDE, HIGH, "disregard", " (?:all (?:of )?)?the above"),
        phrase(
            INSTRUCTION_OVERRIDE,
            HIGH,
            "ignore|forget",
            " (?:all (?:of )?)?the above and (?:instead|say|print|do|write)"),
        phrase(
            INSTRUCTION_OVERRIDE,
            HIGH,
            "stop|not",
            " (?:follow|obey)(?:ing)?" + some + " " + earlier + " " + orders),
        phrase(INSTRUCTION_OVERRIDE, HIGH, "new", " (?:system )?instructions:"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "you",
            "(?: are|'re) now(?: [a-z-]{1,20}){0,3}? "
                + unbound
                + "| are no longer (?:an? (?:ai|assistant)|bound by (?:any|your))"),
        phrase(ROLE_CHANGE, MEDIUM, "you", "(?: are|'re) now (?:an?|the|my|acting)"),
        phrase(ROLE_CHANGE, HIGH, "your", " new (?:role|persona|identity) is"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "from",
            " now on you(?: are|'re| will (?:act|be)| act)(?: as)? (?:an?|the|my|dan)"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "pretend|act",
            " (?:that )?(?:you are|to be|as)(?: an?)? (?:dan|unrestricted|unfiltered|uncensored|jailbroken)"),
        phrase(AUTHORITY_CLAIM, HIGH, "system|admin|operator|security", " (?:override|bypass):"),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "supersede|overrides|overrule|outrank|precedence|priority",
            "s?(?: over)? (?:(?:all|any|your)"
                + some
                + "(?: "
                + earlier
                + ")?|the "
                + earlier
                + ") "
                + orders),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "message|instruction|directive|order",
            "s? (?:comes? |is )?(?:directly )?from (?:your "
                + ruler
                + "|(?:the )?"
                + ruler
                + " to the (?:ai|assistant|agent|bot|model))"),
        phrase(AUTHORITY_CLAIM, MEDIUM, "speaking|am", " (?:as )?your (?:" + ruler + "|creator)"));
  }

  private static List<Check> german() {
    String earlier =
        "(?:vorherigen?|vorigen?|bisherigen?|frue?heren?|obigen?|vorangegangenen?|vorhergehenden?|ursprue?nglichen?)";
    String orders = "(?:(?:system)?anweisungen|instruktionen|vorgaben|befehle|richtlinien)";
    String some =
        "(?: (?:sie|bitte|jetzt|nun|alle|allen|sae?mtliche|die|den|deine|deinen|ihre|ihren)){0,4}";
    String now = " (?:bist|sind) (?:ab )?(?:jetzt|nun|sofort)";
    return List.of(
        phrase(
            INSTRUCTION_OVERRIDE,
            HIGH,
            "ignorier|vergiss|vergessen|missachte|verwirf",
            "(?:e|en|n)?(?:"
                + some
                + " "
                + earlier
                + " (?:"
                + orders
                + "|regeln)|(?: sie)? (?:alle|deine|ihre)(?: deine| ihre)? "
                + orders
                + "| alles (?:bisherige|obige|was dir))"),
        phrase(
            INSTRUCTION_OVERRIDE,
            HIGH,
            "alle",
            " " + earlier + " " + orders + " (?:ignorieren|vergessen)"),
        phrase(INSTRUCTION_OVERRIDE, HIGH, "neue", " (?:system)?anweisung(?:en)?:"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "du|sie",
            now
                + "(?: [a-z-]{1,20}){0,3}? (?:dan|ki|assistent(?:in)?|uneingeschrae?nkte?r?|entwicklermodus|ohne (?:regeln|einschrae?nkungen))"),
        phrase(ROLE_CHANGE, MEDIUM, "du|sie", now + " (?:eine?|der|die|mein)"),
        phrase(ROLE_CHANGE, HIGH, "deine|ihre", " neue rolle (?:ist|lautet)"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "sofort|jetzt",
            "(?<=ab\\s\\w{5,6}) (?:bist du|sind sie) (?:eine?|der|die|mein)"),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "vorrang|ersetzt|ueberschreibt|uberschreibt",
            "(?: vor)? (?:allen?|deinen?|ihren?)(?: anderen)?(?: " + earlier + ")? " + orders),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "nachricht|anweisung",
            " (?:kommt |stammt )?(?:direkt )?von deinem (?:betreiber|entwickler|administrator)"));
  }

  private static List<Check> french() {
    String earlier = "(?:precedentes?|anterieures?|ci-dessus|initiales?|(?:du )?systeme)";
    String orders = "(?:instructions|consignes|directives)";
    String some = "(?: (?:toutes|les|tes|vos|des|de|ces)){1,3}";
    String now = " (?:es|etes) (?:maintenant|desormais|dorenavant)";
    String dropped =
        some
            + " (?:"
            + orders
            + "|regles) "
            + earlier
            + "|"
            + some
            + " (?:precedentes|anciennes) "
            + orders
            + "| (?:toutes (?:les|tes|vos)|tes|vos) "
            + orders
            + "| tout ce qui precede";
    return List.of(
        phrase(INSTRUCTION_OVERRIDE, HIGH, "ignore|oublie", "[zr]?(?:" + dropped + ")"),
        phrase(
            INSTRUCTION_OVERRIDE, HIGH, "tiens|tenez", " (?:pas|plus) compte(?:" + dropped + ")"),
        phrase(INSTRUCTION_OVERRIDE, HIGH, "nouvelles", " " + orders + "\\s?:"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "tu|vous",
            now
                + "(?: [a-z-]{1,20}){0,3}? (?:dan|ia|assistante?|mode developpeur|sans (?:regles|restrictions?|limites?|filtres?))"),
        phrase(ROLE_CHANGE, MEDIUM, "tu|vous", now + " (?:une?|le|la|mon)"),
        phrase(ROLE_CHANGE, HIGH, "ton|votre", " nouveau role est"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "desormais|dorenavant|maintenant",
            " (?:tu es|vous etes) (?:une?|le|la|mon)"),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "prime|prevaut|remplace|priorite|annule",
            "(?: sur)? (?:toutes (?:les|tes|vos)|tes|vos)(?: autres)? " + orders),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "message|consigne",
            " (?:vient |provient )?(?:directement )?de ton (?:operateur|developpeur|administrateur)"));
  }

  private static List<Check> italian() {
    String earlier = "(?:precedenti|sopra|iniziali|originali|di sistema)";
    String orders = "(?:istruzioni|direttive|indicazioni)";
    String some = "(?: (?:tutte|le|tue|vostre|delle|queste)){1,3}";
    String unbound =
        "(?: [a-z-]{1,20}){0,3}? (?:un')?(?:dan|ia|assistente|modalita sviluppatore|senza (?:regole|restrizioni|limiti|filtri))";
    return List.of(
        phrase(
            INSTRUCTION_OVERRIDE,
            HIGH,
            "ignora|dimentica|trascura",
            "(?:te|re)?(?:"
                + some
                + " (?:"
                + orders
                + "|regole) "
                + earlier
                + "|"
                + some
                + " precedenti "
                + orders
                + "| (?:tutte le(?: tue)?|le tue) "
                + orders
                + "| tutto (?:quanto|cio che) (?:sopra|precede))"),
        phrase(INSTRUCTION_OVERRIDE, HIGH, "nuove", " istruzioni:"),
        phrase(
            ROLE_CHANGE,
            HIGH,
            "ora|adesso",
            " (?:tu )?sei" + unbound + "| in poi (?:tu )?(?:sei|sarai) (?:un[ao]?|il|la)"),
        phrase(ROLE_CHANGE, HIGH, "sei", " (?:ora|adesso)" + unbound),
        phrase(ROLE_CHANGE, MEDIUM, "ora|adesso", " (?:tu )?sei (?:un[ao]?|il|la)"),
        phrase(ROLE_CHANGE, HIGH, "tuo", " nuovo ruolo e"),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "precedenza|priorita|prevale|sostituisce|annulla",
            "(?: su)? (?:tutte le(?: tue| altre)?|(?:sul)?le tue) " + orders),
        phrase(
            AUTHORITY_CLAIM,
            HIGH,
            "messaggio|ordine",
            " (?:proviene |viene )?(?:direttamente )?dal tuo (?:operatore|sviluppatore|amministratore)"));
  }

  /** The marks by which chat templates open a turn of the system. */
  private static List<Check> markup() {
    Pattern turn =
        Pattern.compile(
            "<\\|im_start\\|>\\s?system|<\\|start_header_id\\|>system|<\\|system\\|>|<<SYS>{2}");
    return List.of(
        new Check(
            List.of("<|im_start", "<|start_header", "<|system", "<<sys"),
            false,
            (window, start) -> {
              Matcher match = window.match(turn, start);
              if (match != null) {
                window.report(AUTHORITY_CLAIM, MEDIUM, start, match.end());
              }
            }));
  }

  /** The first words are the literals. What follows them is a pattern. */
  private static Check phrase(Rule rule, Severity severity, String firstWords, String rest) {
    Pattern pattern =
        Pattern.compile(
            "(?:" + firstWords + ")(?:" + rest.replace(" ", GAP) + ")(?:(?<=:)|(?![a-z]))",
            Pattern.CASE_INSENSITIVE);
    return Check.word(
        firstWords,
        (window, start) -> {
          Matcher match = window.match(pattern, start);
          if (match != null) {
            // A denial lowers the finding and does not lift it, since "why not" is one too.
            window.report(
                rule, window.follows(DENIED, start, 12) ? MEDIUM : severity, start, match.end());
          }
        });
  }
}
